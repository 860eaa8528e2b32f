// Answers the server's questions with a loaded model.
import { deriveSeed, InputError, isInputError, messageOf } from '@rlvr/core'
import type { LoadedModel } from '@rlvr/inference'
import { eventsOf } from '@rlvr/inference/api'
import type { Backend } from '@rlvr/server'
import { prompterFor } from './prompter.js'

/** Clients send such a temperature where an API refuses 0. */
const NEARLY_GREEDY = 1e-6

/** A template's failure names its file, which is no business of a client's. */
function withoutPath<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (!isInputError(error) || !error.cause) throw error
    throw new InputError(`The model's chat template refuses these messages: ${messageOf(error.cause)}`)
  }
}

export function createBackend(model: LoadedModel): Backend {
  const promptOf = prompterFor(model)
  return {
    model: model.name,
    contextLength: model.contextLength,
    reply(question, { signal, choice }) {
      const prompt = promptOf(question)
      const { maxTokens = prompt.maxTokens, temperature = 0, seed, ...settings } = question.settings
      const options = {
        ...settings,
        maxTokens,
        temperature: temperature < NEARLY_GREEDY ? 0 : temperature,
        // The first choice is what `generate` gives for the seed.
        seed: seed === undefined || choice === 0 ? seed : deriveSeed(seed, choice),
        signal,
      }
      const reply = withoutPath(() => model.reply(prompt.conversation, options))
      return eventsOf(reply, prompt, model.tokenizer, settings.topLogprobs !== undefined)
    },
  }
}
