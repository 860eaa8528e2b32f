// The Snips run through `rlvr serve`, from bare user messages that all arrive at once.
import { createOpenAI } from '@ai-sdk/openai'
import { streamText } from 'ai'
import { test } from 'vitest'
import { served, user } from '../../support/serve.js'
import { needSnips } from '../../support/snips.js'

test('both APIs are as accurate as rlvr eval', async (context) => {
  const { folder, questions, compare } = await needSnips(context)
  const { client, url } = await served([folder, '--queue', '512'])
  const chats = await Promise.all(
    questions.map((question) => client.chat.completions.create({ model: 'snips', messages: [user(question)] })),
  )
  await compare(
    'serve: openai, Chat Completions',
    chats.map(({ choices }) => choices[0]!.message.content!),
    1,
  )

  const model = createOpenAI({ baseURL: url, apiKey: 'unused' })('snips')
  const texts = await Promise.all(questions.map((prompt) => streamText({ model, prompt }).text))
  await compare('serve: ai, streamed Responses', texts, 1)
})
