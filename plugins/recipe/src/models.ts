// The model: a larger one than the preset's, where a GPU has the memory and the run has the time.
import type { Kernel } from '@rlvr/core'
import type { Choice } from './choices.js'
import { type Engine, gistOf } from './engine.js'
import { planOf, tryOut, type Workshop, warn, withoutEngine } from './workshop.js'

export interface ModelFacts {
  name: string
  width: number
  lengthOf(text: string): number
}

/** Largest first, each with the least that it needs. Both engines run them all, so the result works on a laptop. */
const MODELS = [
  { name: 'Qwen/Qwen2.5-1.5B-Instruct', download: 3.1, gib: 20, minutes: 10 },
  { name: 'Qwen/Qwen2.5-0.5B-Instruct', download: 1, gib: 7, minutes: 4 },
  { name: 'HuggingFaceTB/SmolLM2-360M-Instruct', download: 0.7, gib: 4, minutes: 4 },
]

export const modelsFor = (gib: number, minutes: number): typeof MODELS =>
  MODELS.filter((least) => gib >= least.gib && minutes >= least.minutes)

/** Fetches the model, but does not load it. */
export async function fetchModel(kernel: Kernel): Promise<ModelFacts> {
  const model = await kernel.get('model')
  await model.weights()
  const { name, config, tokenizer } = model
  return {
    name,
    width: Number(config.hidden_size ?? config.n_embd ?? 1024),
    lengthOf: (text) => tokenizer.encode(text).length,
  }
}

/** The largest that suits and can be fetched. */
export async function largerModel(
  workshop: Workshop,
  choices: Choice[],
  { gib }: NonNullable<Engine['gpu']>,
  minutes: number,
): Promise<{ choice: Choice; model: ModelFacts } | undefined> {
  for (const { name, download } of modelsFor(gib, minutes)) {
    const reason = `It suits ${gib.toFixed(0)} GiB of GPU memory and ${minutes} minutes, and is a download of ${download} GB. --model sets another.`
    const choice = { id: 'model', options: { name }, reason }
    const plan = await planOf(workshop, { choices: [...choices, choice], stages: [] })
    try {
      return { choice, model: await tryOut(workshop, withoutEngine(plan), fetchModel) }
    } catch (error) {
      workshop.host.signal?.throwIfAborted()
      warn(workshop, `${name} could not be fetched, so a smaller model is used: ${gistOf(error)}`)
    }
  }
  return undefined
}
