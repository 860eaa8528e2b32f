// What the chosen verifier makes of the rows. The model is fetched here, but not yet loaded.
import { InputError, type Kernel, type Task } from '@rlvr/core'
import type { Style } from './answers.js'
import { bestDemonstrations, checkScorable, type Demonstrations, findDemonstrations } from './demonstrations.js'
import { fetchModel, type ModelFacts } from './models.js'
import { SAMPLE } from './rows.js'
import { optionsOf } from './workshop.js'

export interface Survey {
  minutes: number
  rows: Record<'train' | 'validation' | 'test', number>
  training: Task[]
  validation: Task[]
  demonstrations: Demonstrations
  /** Bare references, for when there is no demonstration and the model never finds an answer itself. */
  lastResort: Demonstrations
  model: ModelFacts
}

/** The most that a recipe evaluates on. */
const MAX_HELD_OUT = { validation: 200, test: 1000 }

export async function survey(kernel: Kernel, style: Style): Promise<Survey> {
  const dataset = await kernel.get('dataset')
  const train = dataset.size ?? SAMPLE
  const training = await dataset.take(Math.min(train, SAMPLE))
  const validation = await dataset.heldOut('validation', MAX_HELD_OUT.validation)
  const test = await dataset.heldOut('test', MAX_HELD_OUT.test)
  if (validation.length === 0) {
    throw new InputError(
      'No row was held out for validation. Add rows, or raise the share with --set data.validation=0.4.',
    )
  }
  await checkScorable(kernel, training)
  const demonstrations = await bestDemonstrations(kernel, training, style)
  const needsResort = demonstrations.found.length === 0 && style.hasWorking
  const lastResort = needsResort ? await findDemonstrations(kernel, training, ['reference']) : demonstrations
  return {
    minutes: Number(optionsOf(kernel, 'budget').minutes),
    rows: { train, validation: validation.length, test: test.length },
    training,
    validation,
    demonstrations,
    lastResort,
    model: await fetchModel(kernel),
  }
}
