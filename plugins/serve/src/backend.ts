// Answers the server's questions with a loaded model.
import { deriveSeed } from '@rlvr/core'
import type { LoadedModel } from '@rlvr/inference'
import type { Backend } from '@rlvr/server'
import { eventsOf } from './events.js'
import { createPrompter } from './prompter.js'

/** Clients send such a temperature where an API refuses 0. */
const NEARLY_GREEDY = 1e-6

export function createBackend(model: LoadedModel): Backend {
  const promptOf = createPrompter(model)
  return {
    model: model.name,
    contextLength: model.contextLength,
    reply(question, { signal, choice }) {
      const prompt = promptOf(question)
      const { maxTokens = prompt.maxTokens, temperature = 0, seed, ...settings } = question.settings
      const reply = model.reply(prompt.conversation, {
        ...settings,
        maxTokens,
        temperature: temperature < NEARLY_GREEDY ? 0 : temperature,
        // The first choice is what `generate` gives for the seed.
        seed: seed === undefined || choice === 0 ? seed : deriveSeed(seed, choice),
        signal,
      })
      return eventsOf(reply, prompt, model.tokenizer, settings.topLogprobs !== undefined)
    },
  }
}
