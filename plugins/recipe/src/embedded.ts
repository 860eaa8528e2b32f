// The embedded engine's options: its share of a laptop's memory, and its precision.
import { type Kernel, mean, type Sequence, sequenceOf, type Task } from '@rlvr/core'
import type { Brief } from './audition.js'
import type { Choice } from './choices.js'
import { timeUpdate } from './trials.js'
import { instanceOf, planOf, tryOut, type Workshop } from './workshop.js'

const TRIAL = { rows: 4, tokens: 48 }
/** A timing of fewer seconds is taken twice, since the first also pays for fresh memory. */
const LONG_ENOUGH = 5
/** The mean gap of a token's logprob from fp32's. SmolLM2 learns as well at about half of this. */
const MAX_GAP = 0.2
/** In a narrower model, rounding the activations takes longer than it saves. */
const MIN_WIDTH = 256

interface Timed {
  seconds: number
  logprobs: number[]
}

async function time(kernel: Kernel, tasks: Task[]): Promise<Timed> {
  const { tokenizer } = await kernel.get('model')
  const scored = (ids: number[]): Sequence => sequenceOf(ids.slice(0, 1), ids.slice(1))
  const ids = tokenizer.encode(tasks.map(({ prompt }) => JSON.stringify(prompt)).join('\n'))
  const rows = Array.from({ length: TRIAL.rows }, (_, row) =>
    Array.from({ length: TRIAL.tokens }, (_, at) => ids[(row * TRIAL.tokens + at) % ids.length]!),
  )
  // The first update also opens the graphs.
  await timeUpdate(kernel, [scored(rows[0]!.slice(0, 2))])
  const logprobs: number[][] = []
  const first = await timeUpdate(kernel, rows.map(scored), logprobs)
  const seconds = first > LONG_ENOUGH ? first : Math.min(first, await timeUpdate(kernel, rows.map(scored)))
  return { seconds, logprobs: logprobs.flat() }
}

/** int8 has to be faster on this processor, and faithful on this model. */
async function choosePrecision(workshop: Workshop, { choices, training }: Brief): Promise<Choice> {
  const chosen = (precision: string, reason = ''): Choice => ({ id: 'engine', options: { precision }, reason })
  async function timeIn(precision: string): Promise<Timed> {
    const plan = await planOf(workshop, { choices: [...choices, chosen(precision)], stages: [] })
    return tryOut(workshop, plan, (kernel) => time(kernel, training.slice(0, 50)))
  }
  const [exact, rounded] = [await timeIn('fp32'), await timeIn('int8')]
  const speed = exact.seconds / rounded.seconds
  const gap = mean(exact.logprobs.map((logprob, at) => Math.abs(logprob - rounded.logprobs[at]!)))
  const found = `int8 trains ${speed.toFixed(1)} times as fast as fp32 here, and moves a logprob by ${gap.toFixed(2)} on average.`
  return chosen(speed > 1 && gap < MAX_GAP ? 'int8' : 'fp32', found)
}

/** None for another engine. */
export async function embeddedChoices(workshop: Workshop, brief: Brief): Promise<Choice[]> {
  const { choices, model } = brief
  const { plugin, setBy } = instanceOf(await planOf(workshop, { choices, stages: [] }), 'engine')
  if (plugin.name !== '@rlvr/plugin-engine-onnx') return []
  // A wider model gets less beside its larger weights.
  const options = { memory: model.width > 768 ? 1280 : 2048 }
  const memory = { id: 'engine', options, reason: 'MiB on top of the weights, sized for a laptop.' }
  return model.width < MIN_WIDTH || setBy.precision ? [memory] : [memory, await choosePrecision(workshop, brief)]
}
