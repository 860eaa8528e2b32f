// The engine in this process, on a tiny model with its adapter.
import type { Adapter } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { type TinyModel, tinyAdapter, tinyModel, tinyModels, tinyVariants } from '../../../test/support/models.js'
import { type Callbacks, Engine, type EngineSetup } from '../src/worker/engine.js'

export const everyModel = [...tinyModels, ...tinyVariants]

export async function openEngine(
  family: TinyModel,
  setup: Partial<EngineSetup> = {},
  callbacks: Partial<Callbacks> = {},
) {
  const model = await openModel(tinyModel(family))
  const { name, config, tokenizer } = model
  const engine = await Engine.open(
    {
      ...{ name, config, tensors: await model.weights(), vocabulary: tokenizer.size, stopIds: [] },
      ...{ lora: { rank: 4, alpha: 8 }, seed: 0, threads: 1, budget: 2 ** 28, precision: 'fp32', ...setup },
    },
    {
      ...{ heartbeat() {}, tick() {}, ended() {}, drawn() {}, dropped() {}, findStops: async () => [] },
      loss: async (scored) =>
        scored.map(([index, { logprobs, entropy }]) => ({
          value: 0,
          dLogprobs: logprobs.map((logprob, t) => logprob * Math.sin(index + t)),
          dEntropy: entropy.map((value) => 0.1 * value),
        })),
      ...callbacks,
    },
  )
  if (!setup.lora) await engine.setAdapter(await model.readAdapter(tinyAdapter(family)))
  return engine
}

/** The worst relative distance of any tensor. */
export function worstError(got: Adapter, wanted: Adapter): number {
  const errors = Object.entries(wanted.modules).flatMap(([name, pair]) =>
    (['a', 'b'] as const).map((matrix) => {
      const [ours, theirs] = [got.modules[name][matrix].data, pair[matrix].data]
      return Math.hypot(...ours.map((value, at) => value - theirs[at])) / Math.hypot(...theirs)
    }),
  )
  return Math.max(...errors)
}
