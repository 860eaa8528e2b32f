// A real kernel on a tiny model, which scores replies that a test writes.
import { loadPlan } from '@rlvr/cli'
import { configure, type Entry, type GradedEpisode, Kernel, type Task } from '@rlvr/core'
import { onTestFinished } from 'vitest'
import { type TinyModel, tinyAdapter, tinyModel } from '../../../test/support/models.js'

export const task: Task = { id: 'sky', prompt: 'Why is the sky blue?', reference: 'Air scatters blue light.' }

export const reply = (reasoning: string, answer = 'x'): string =>
  `<think>${reasoning}</think><answer>${answer}</answer>`

export const onTiny = (name: TinyModel = 'llama'): Entry => [
  configure('model', { name: tinyModel(name) }),
  configure('engine', { adapter: tinyAdapter(name), threads: 1 }),
]

export async function open(entries: Entry = [], config = 'nover#base', on: Entry = onTiny()) {
  const warnings: string[] = []
  const reporter = { message: ({ text }: { text: string }) => void warnings.push(text), progress() {} }
  const kernel = new Kernel(await loadPlan({ config, extra: [on, entries] }), { reporter })
  onTestFinished(() => kernel.close())
  const [reward, environment] = [await kernel.get('reward'), await kernel.get('environment')]
  const { tokenizer } = await kernel.get('model')

  async function groupOf(texts: string[], on = task) {
    const { promptIds, prefill } = await environment.reset(on, { seed: 0 })
    const blank = { tokens: [], spans: [], logprobs: [], entropies: [], answer: null, verdict: null }
    const episodes = texts.map(
      (text, index): GradedEpisode => ({ ...blank, taskId: on.id, index, promptIds, prefill, text, stop: 'end' }),
    )
    return { task: on, episodes }
  }
  const score = async (texts: string[], on = task, stageStep = 0) =>
    reward.score(await groupOf(texts, on), { ...kernel.position, stageStep })
  const promptOf = async (on = task) => tokenizer.decode((await environment.reset(on, { seed: 0 })).promptIds)
  return { kernel, reward, environment, tokenizer, warnings, groupOf, score, promptOf }
}
