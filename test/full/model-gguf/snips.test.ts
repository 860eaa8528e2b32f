// The Snips run in llama.cpp and in Ollama, asked with a bare user message and no settings, against `rlvr eval`.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { serveGguf } from '../../support/llama-server.js'
import { needLlamaServer } from '../../support/needs.js'
import { startOllama } from '../../support/ollama.js'
import { scratch } from '../../support/scratch.js'
import { needSnips } from '../../support/snips.js'

const SLOTS = 8

async function inSlots(questions: string[], ask: (messages: object[]) => Promise<string>): Promise<string[]> {
  const [waiting, texts] = [questions.entries(), [] as string[]]
  async function work() {
    for (const [at, content] of waiting) texts[at] = await ask([{ role: 'user', content }])
  }
  await Promise.all(Array.from({ length: SLOTS }, work))
  return texts
}

test.for([
  ['f32', 1],
  ['f16', 1],
  ['q8_0', 3],
] as const)('%s is within %d points of rlvr eval', async ([precision, points], context) => {
  needLlamaServer(context)
  const [ollama, snips, out] = [await startOllama(context, SLOTS), await needSnips(context), scratch()]
  const result = await rlvr(['export', snips.folder, '--format', 'gguf', '--precision', precision, '--out', out])
  expect(result.code, result.stderr).toBe(0)
  const file = join(out, 'model.gguf')
  const about = { precision, bytes: statSync(file).size }

  const server = await serveGguf(context, file, '--parallel', `${SLOTS}`, '--ctx-size', `${512 * SLOTS}`)
  const inLlamaCpp = await inSlots(
    snips.questions,
    async (messages) => (await server.post('/v1/chat/completions', { messages })).choices[0].message.content,
  )
  await server.close()
  await ollama.create('snips', out)
  const inOllama = await inSlots(
    snips.questions,
    async (messages) =>
      (await ollama.post('/v1/chat/completions', { model: 'snips', messages })).choices[0].message.content,
  )
  await Promise.all([
    snips.compare('llama.cpp', inLlamaCpp, points, about),
    snips.compare('Ollama', inOllama, points, about),
  ])
})
