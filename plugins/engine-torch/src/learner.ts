import { resolve } from 'node:path'
import type { Learner, Model, OptimizerSettings, ScoreOptions, Sequence, SequenceLoss } from '@rlvr/core'
import { accumulate, score, type Workers } from './passes.js'
import type { Sets } from './sets.js'

const byTorchNames = ({ learningRate, beta1, beta2, epsilon, weightDecay }: OptimizerSettings) => ({
  lr: learningRate,
  beta1,
  beta2,
  eps: epsilon,
  weight_decay: weightDecay,
})

export function createLearner(workers: Workers, sets: Sets, model: Model, trainsAllWeights: boolean): Learner {
  const { ranks, facts } = workers
  const alone =
    <Args extends unknown[], T>(work: (...args: Args) => Promise<T>) =>
    (...args: Args): Promise<T> =>
      ranks.exclusive(() => work(...args))

  /** Gives `use` the batch's figures while every rank holds the whole gradient, and clears it afterwards. */
  async function withGradient<T>(
    sequences: readonly Sequence[],
    loss: SequenceLoss,
    options: ScoreOptions,
    use: (figures: Awaited<ReturnType<typeof accumulate>> & { gradNorm: number }) => Promise<T>,
  ): Promise<T> {
    const { name } = await sets.entry(options.weights ?? 'policy')
    try {
      const figures = await accumulate(workers, sequences, loss, options)
      const [square] = await ranks.all('reduce', { name })
      return await use({ ...figures, gradNorm: Math.sqrt(square![0]!) })
    } finally {
      await ranks.all('release', { deeply: false })
    }
  }

  return {
    trainsAllWeights,
    gpu: facts.deviceBytes === null ? undefined : { name: facts.device, bytes: facts.deviceBytes },
    score: alone(async (sequences, options: ScoreOptions = {}) => {
      if (options.weights !== 'base') await sets.entry(options.weights ?? 'policy')
      return score(workers, sequences, options)
    }),
    update: alone((sequences, loss, options) =>
      withGradient(sequences, loss, options, async (figures) => {
        // The norm's square was summed in fp32, so a finite one cannot overflow Adam's variance.
        if (!Number.isFinite(figures.loss + figures.gradNorm)) return { ...figures, applied: false }
        const [entry, { maxGradNorm }] = [await sets.entry(options.weights ?? 'policy'), options.optimizer]
        const clip = maxGradNorm > 0 ? Math.min(1, maxGradNorm / (figures.gradNorm + 1e-6)) : 1
        const steps = entry.adamSteps ?? 0
        await ranks.all('step', { name: entry.name, steps, clip, settings: byTorchNames(options.optimizer) })
        entry.adamSteps = steps + 1
        delete entry.isBase
        return { ...figures, applied: true }
      }),
    ),
    gradient: alone((sequences, loss, options: ScoreOptions = {}) => {
      sets.form()
      return withGradient(sequences, loss, options, () => sets.getAdapter(options.weights ?? 'policy', 'gradient'))
    }),
    snapshot: alone((name) => sets.snapshot(name)),
    blend: alone((name, keep) => sets.blend(name, keep)),
    revert: alone((name, keep) => sets.blend('policy', keep, name)),
    restart: alone(() => sets.restart()),
    getAdapter: alone(() => sets.getAdapter('policy', 'weights')),
    setAdapter: alone((adapter) => {
      sets.form()
      return sets.setAdapter(adapter)
    }),
    save: alone((folder, options) => sets.save(folder, options)),
    load: alone((folder) => sets.load(folder)),
    ...(trainsAllWeights && {
      writeModel: alone(async (folder: string) => {
        await ranks.all('export', { folder: resolve(folder) })
        await model.writeCompanions(folder)
      }),
    }),
    memory: alone(async () => {
      const figures = await ranks.all('memory', {})
      const most = (kind: 'current' | 'peak'): number => Math.max(...figures.map((one) => one[kind]))
      return { current: most('current'), peak: most('peak') }
    }),
  }
}
