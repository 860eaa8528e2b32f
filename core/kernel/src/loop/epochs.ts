// `run.epochs`: a stage's steps, worked out from the size of its dataset.
import { type Host, InputError } from '@rlvr/contracts'
import type { Plan, StagePlan } from '../plan/plugin.js'
import { withKernel } from '../wire/kernel.js'

const LABEL = 'run.epochs'

async function stepsFor(plan: Plan, stage: StagePlan, signal: AbortSignal | undefined): Promise<StagePlan> {
  const { epochs, prompts } = stage.settings
  const run = stage.instances.find(({ id }) => id === 'run')!
  if (epochs === undefined || run.setBy.steps?.label === LABEL) return stage

  // Counting must claim no run folder.
  const instances = stage.instances.filter(({ plugin }) => !plugin.provides?.includes('store'))
  const size = await withKernel(
    { ...plan, stages: [{ ...stage, instances }] },
    signal ? { signal } : {},
    async (kernel) => (await kernel.get('dataset')).size,
  )
  if (size === undefined)
    throw new InputError(
      'run.epochs needs a dataset of a fixed size, and this one is generated or mixed. Set run.steps.',
    )

  // Whole tasks first, or 1.1 × 100 would come to more than 110.
  const tasks = Math.max(1, Math.round(epochs * size))
  const settings = { ...stage.settings, steps: Math.ceil(tasks / prompts) }
  const reason = `${epochs} × ${size} training tasks, at ${prompts} a step.`
  const counted = {
    ...run,
    options: settings,
    setBy: { ...run.setBy, steps: { ...run.setBy.epochs!, label: LABEL, reason } },
  }
  return { ...stage, settings, instances: stage.instances.map((one) => (one === run ? counted : one)) }
}

/** The plan with the steps of each stage that is given in epochs. It reads that stage's data. */
export async function countSteps(plan: Plan, { signal }: Partial<Host> = {}): Promise<Plan> {
  const stages: StagePlan[] = []
  for (const stage of plan.stages) stages.push(await stepsFor(plan, stage, signal))
  return { ...plan, stages }
}
