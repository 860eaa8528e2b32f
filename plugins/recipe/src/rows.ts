// A first look at the rows: how many there are, what they are like, and how many to hold out.
import { InputError, type Task } from '@rlvr/core'
import { type Choice, clamp, count } from './choices.js'
import { optionsOf, planOf, tryOut, UNDECIDED_ENGINE, undecided, type Workshop, withoutEngine } from './workshop.js'

export interface Rows {
  /** Drawn at random. */
  sample: Task[]
  data: Choice
  /** The options that the user gave the verifier, before one is chosen. */
  verifierOptions: Record<string, unknown>
}

export const SAMPLE = 1000
/** Held-out tasks to aim for, and the shares of a file that may go to each split. */
const HELD_OUT = 100
const MAX_SHARE = 0.2
const MIN_SHARES = { validation: 0.05, test: 0.1 }
const MIN_ROWS = 10

export const DATA: Choice = { id: 'data', use: '@rlvr/plugin-data' }

/** `earlier` is the choice of the run that this one goes on from, whose held-out rows must stay held out. */
export async function readRows(workshop: Workshop, earlier?: Choice): Promise<Rows> {
  const whole = earlier ?? { ...DATA, options: { validation: 0, test: 0 } }
  const standIn = { id: 'verifier', use: undecided, inherit: true }
  const plan = await planOf(workshop, { choices: [whole, UNDECIDED_ENGINE], stages: [] }, [standIn])
  return tryOut(workshop, withoutEngine(plan), async (kernel) => {
    const dataset = await kernel.get('dataset')
    const size = dataset.size ?? SAMPLE
    if (size < MIN_ROWS) {
      throw new InputError(
        `There are only ${count(size, 'row')}. A recipe needs ${MIN_ROWS}, and does far better with a few hundred.`,
      )
    }
    const shares: Record<string, number> = {}
    for (const split of ['validation', 'test'] as const) {
      const hasOwn = (await dataset.heldOut(split, 1)).length > 0
      if (!hasOwn) shares[split] = Number(clamp(HELD_OUT / size, MIN_SHARES[split], MAX_SHARE).toFixed(2))
    }
    const reason = `Of ${count(size, 'row')}, the validation rows choose the prompt and the weights. The test rows are used only for the final test.`
    return {
      sample: await dataset.take(Math.min(size, SAMPLE)),
      data: earlier ?? { ...DATA, options: shares, reason },
      verifierOptions: optionsOf(kernel, 'verifier'),
    }
  })
}
