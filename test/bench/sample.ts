// Sampled tokens per second, here and in llama.cpp's batched decoding. The two sides take turns.
import { InputError, type Sampler } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { writeGguf } from '../support/llama-cpp.js'
import { choice, count, engineFlags, shapeFlags, text, type Values } from './harness/flags.js'
import type { BenchResult } from './harness/main.js'
import { median, now, say } from './harness/measure.js'
import { withSampler } from './harness/sampler.js'
import { inScratch } from './harness/scratch.js'
import { type Prompt, randomPrompts } from './harness/workload.js'
import { decode, ensureLlamaCpp, fastestSettings, type Timing, versionOf } from './sample/llama-cpp.js'

export const flags = {
  repeats: count(3, 'timed batches, after one to warm up'),
  batch: count(32, 'replies decoded together'),
  prompt: choice(['shared', 'own'], 'one prompt for all replies, or one for each'),
  promptTokens: shapeFlags.promptTokens,
  replyTokens: shapeFlags.replyTokens,
  llamaCpp: text(undefined, "the folder of llama.cpp's programs (default: conda-forge's build, installed if need be)"),
  ...engineFlags,
}

type Options = Values<typeof flags>

async function ourSeconds(sampler: Sampler, prompts: Prompt[], { batch, replyTokens }: Options): Promise<number> {
  const groupSize = batch / prompts.length
  const requests = prompts.map(({ ids }, group) => ({
    promptIds: ids,
    seeds: Array.from({ length: groupSize }, (_, index) => group * groupSize + index),
    maxTokens: replyTokens,
    temperature: 1,
    ignoreStopIds: true,
  }))
  const began = now()
  const replies = (await sampler.sample(requests)).flat()
  const seconds = now() - began
  if (replies.filter(({ tokens }) => tokens.length === replyTokens).length !== batch)
    throw new Error('A reply was short.')
  return seconds
}

export default async function sample(options: Options): Promise<BenchResult> {
  const { batch, promptTokens, replyTokens, threads } = options
  if (replyTokens < 2) throw new InputError('--reply-tokens must be 2 or more, or nothing is decoded.')
  const { tokenizer } = await openModel(options.model)
  const weights = options.precision === 'int8' ? 'q8_0' : 'f32'
  const programs = ensureLlamaCpp(options.llamaCpp)
  const sharesPrompt = options.prompt === 'shared'
  const batches = randomPrompts(tokenizer, { prompts: sharesPrompt ? 1 : batch, promptTokens }, 1 + options.repeats)

  const mine: number[] = []
  const theirs: Timing[] = []
  const settings = await inScratch(async (scratch) => {
    const gguf = await writeGguf(options.model, scratch, weights)
    const job = { gguf, isExact: weights === 'f32', threads, batch, promptTokens, replyTokens, sharesPrompt }
    const settings = fastestSettings(programs, job)
    await withSampler(options, async (sampler) => {
      await ourSeconds(sampler, batches[0]!, options)
      for (const prompts of batches.slice(1)) {
        theirs.push(decode(programs, job, settings))
        mine.push(await ourSeconds(sampler, prompts, options))
        say(`Batch ${mine.length}: llama.cpp ${theirs.at(-1)!.seconds.toFixed(2)} s, rlvr ${mine.at(-1)!.toFixed(2)} s`)
      }
    })
    return settings
  })

  const seconds = theirs.map(({ seconds }) => seconds)
  const [ours, peer] = [(batch * replyTokens) / median(mine), (batch * replyTokens) / median(seconds)]
  return {
    unit: "sampled tokens per second, with the prompt's time",
    job: {
      model: options.model,
      precision: options.precision,
      batch,
      prompt: options.prompt,
      promptTokens,
      replyTokens,
      threads,
    },
    rlvr: { seconds: mine },
    llamaCpp: {
      weights,
      seconds,
      promptSeconds: median(theirs.map(({ promptSeconds }) => promptSeconds)),
      settings: settings.join(' '),
      version: versionOf(programs),
    },
    ours,
    peer,
    ratio: ours / peer,
  }
}
