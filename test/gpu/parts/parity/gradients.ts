// Against one process on the CPU in fp32, for uneven batches with shared prompts.
import type { Sequence } from '@rlvr/core'
import { learnerFile, readLearnerIndex } from '@rlvr/core/engines'
import { relativeL2, smoothAdam, unevenBatch, unevenLoss, worstDistance } from '../../../support/compare.js'
import { type Check, check, job, type Opened, scratch, wideModel } from '../../check.js'
import { BOUNDS, type Dtype, randomizeAdapter, scoreGap } from './bounds.js'

type Weights = 'lora' | 'all'

/** Its longest replies span more than one of a fused kernel's blocks of 128 tokens. */
const batch = unevenBatch(3, 200)
/** With no momentum and no clipping, Adam's saved mean is the last gradient. */
const optimizer = { ...smoothAdam, epsilon: 10, beta1: 0, maxGradNorm: 0 }
/** Either moves some logprob by about 0.5. */
const RATES = { lora: 3e-3, all: 3e-4 }

async function gradientOf({ learner, model }: Opened, sequences: Sequence[], weights: string) {
  const folder = scratch()
  const learningRate = RATES[learner.trainsAllWeights ? 'all' : 'lora']
  await learner.update(sequences, unevenLoss, { weights, optimizer: { ...optimizer, learningRate } })
  await learner.save(folder)
  const at = (await readLearnerIndex(folder)).weights.findIndex(({ name }) => name === weights)
  return model.readTensors(learnerFile(folder, at, 'mean'))
}

async function resultsOf(check: Check, weights: Weights, options: object) {
  const engine = await check.open(await wideModel(), { weights, ...options })
  const { learner } = engine
  if (weights === 'lora') await randomizeAdapter(learner, 'gradients')
  const before = await learner.score(batch, { temperature: 0.8 })
  // The critic's head starts at zero, so only its second step reaches the layers.
  await gradientOf(engine, batch, 'critic')
  const gradients = {
    critic: await gradientOf(engine, batch, 'critic'),
    policy: await gradientOf(engine, batch, 'policy'),
    // One sequence leaves a rank with nothing.
    'one sequence': await gradientOf(engine, batch.slice(0, 1), 'policy'),
  }
  const scores = {
    scores: before,
    'scores after updates': await learner.score(batch, { temperature: 0.8 }),
  }
  const values = (await learner.score(batch, { weights: 'critic' })).flatMap(({ values }) => values!)
  return { gradients, scores, values: { shape: [values.length], data: Float32Array.from(values) } }
}

const onCpu: Partial<Record<Weights, ReturnType<typeof resultsOf>>> = {}

async function compare(check: Check, weights: Weights, options: { dtype: Dtype }): Promise<void> {
  onCpu[weights] ??= resultsOf(check, weights, { device: 'cpu', dtype: 'float32' })
  // Neither engine may close while another check waits for the CPU's.
  const running = resultsOf(check, weights, options)
  await Promise.allSettled([running, onCpu[weights]])
  const [ours, theirs] = [await running, await onCpu[weights]]
  const bounds = BOUNDS[options.dtype]
  for (const [name, gradient] of Object.entries(theirs.gradients)) {
    const distance = worstDistance(ours.gradients[name as keyof typeof ours.gradients], gradient)
    check.hold(`gradient: ${name}`, distance, { below: bounds.gradient })
  }
  for (const [name, scores] of Object.entries(theirs.scores)) {
    check.hold(name, scoreGap(ours.scores[name as keyof typeof ours.scores], scores), { below: bounds.scores })
  }
  // They are still small, so only a relative distance means anything.
  check.hold('values', relativeL2(ours.values, theirs.values), { below: bounds.gradient })
  const stale = scoreGap(ours.scores.scores, theirs.scores['scores after updates'])
  check.hold('control: no updates', stale, { above: bounds.scores })
}

const SET_UPS = [
  ['lora', { dtype: 'float32' }],
  ['lora', { dtype: 'bfloat16' }],
  ['all', { dtype: 'float32' }],
  ['all', { dtype: 'bfloat16' }],
  ['lora', { dtype: 'float32', processes: 2, parallel: 'ddp' }],
  ['lora', { dtype: 'float32', processes: 2, parallel: 'fsdp' }],
  ['all', { dtype: 'bfloat16', processes: 2, parallel: 'fsdp' }],
] as const

export function checkGradients(): void {
  for (const [weights, options] of SET_UPS) {
    const parallel = 'parallel' in options ? ` under ${options.parallel.toUpperCase()}` : ''
    const name = `${weights === 'all' ? 'all weights' : 'LoRA'} in ${options.dtype}${parallel}: gradients are the CPU's`
    check(name, (one) => compare(one, weights, options), {
      skip: parallel && job.devices < 2 ? 'needs two devices' : '',
    })
  }
}
