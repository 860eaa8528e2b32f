// Plays and grades scripted episodes through a real kernel.
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, resolvePlan, rollOut, type Sampler, type Task, type Tokenizer, withKernel } from '@rlvr/core'
import { byteTokenizer, scriptedSampler } from '@rlvr/core/testing'
import { openModel } from '@rlvr/plugin-model-hf'
import reward from '@rlvr/plugin-reward'
import { tinyModel } from './models.js'
import { scratch } from './scratch.js'

const providing = (kind: 'model' | 'sampler', service: object): Entry => ({
  name: kind,
  kernel: '^1.0.0',
  provides: [kind],
  setup: (ctx) => ctx.provide(kind, service as never),
})

const impatient: Entry = { id: 'run', options: { retrySeconds: 1 } }

/** A tiny model's tokenizer, with another chat template if one is given. */
export async function tinyTokenizer(template?: string): Promise<Tokenizer> {
  if (!template) return (await openModel(tinyModel('qwen3'))).tokenizer
  const folder = scratch()
  cpSync(tinyModel('qwen3'), folder, { recursive: true })
  writeFileSync(join(folder, 'chat_template.jinja'), template)
  return (await openModel(folder)).tokenizer
}

/** With no script, it plays the demonstration. */
export async function play(
  plugins: Entry[],
  task: Partial<Task>,
  script?: string[],
  {
    tokenizer = byteTokenizer,
    maxTokens = 4000,
    groupSize = 1,
    contextLength = 100_000,
    beforeSampling = async () => {},
  } = {},
) {
  const scripted = scriptedSampler(script ?? ['not the demonstration'], { tokenizer, contextLength })
  const sampler: Sampler = { ...scripted, sample: (...args) => beforeSampling().then(() => scripted.sample(...args)) }
  const plan = await resolvePlan({
    plugins: [providing('model', { tokenizer }), providing('sampler', sampler), reward, impatient, plugins],
  })
  return withKernel(plan, {}, async (kernel) => {
    const environment = await kernel.get('environment')
    const whole = { id: 'task', prompt: 'Q', ...task }
    const options = { groupSize, seed: 0, temperature: 1, maxTokens, demonstrate: true }
    const { episodes } = (await rollOut([whole], { environment, sampler, tokenizer }, options))[0]!
    const episode = episodes[0]!
    const grader = await kernel.get('grader')
    return {
      episode,
      episodes,
      requests: scripted.requests,
      verdict: (await grader.grade(whole, episode)).verdict!,
      lenient: (await grader.grade(whole, episode, { lenient: true })).verdict!,
      observations: episode.turns?.flatMap(({ observation }) => observation ?? []) ?? [],
      prompt: tokenizer.decode(episode.promptIds),
      raw: tokenizer.decode(episode.tokens),
      trained: episode.spans.map(({ start, end }) => tokenizer.decode(episode.tokens.slice(start, end))),
    }
  })
}
