// Runs parts of a recipe that is still being made, with the user's flags applied as they will be in training.
import {
  type Config,
  definePlugin,
  type Entry,
  type Host,
  type Instance,
  type Kernel,
  type Plan,
  withKernel,
} from '@rlvr/core'
import { isWaitingForHub } from '@rlvr/hub'
import { type Choice, configOf, type Recipe } from './choices.js'

export interface Workshop {
  /** Resolves a config with the command line's flags, and then `extra`. */
  plan(config: Config, extra?: Entry[]): Promise<Plan>
  host: Partial<Host>
}

export const planOf = ({ plan }: Workshop, recipe: Recipe, extra?: Entry[]): Promise<Plan> =>
  plan(configOf(recipe), extra)

/** Stands in for an entry, so that options meant for a plugin that is not yet chosen are no error. */
export const undecided = definePlugin({
  name: '@rlvr/plugin-recipe#undecided',
  kernel: '^1.0.0',
  schema: { type: 'object', additionalProperties: true },
  setup() {},
})

export const UNDECIDED_ENGINE: Choice = {
  id: 'engine',
  use: { ...undecided, lifetime: 'run', provides: ['sampler', 'learner'] },
}

export const isUndecided = ({ plugin }: Instance): boolean => plugin.name === undecided.name

/** Given an environment and a sampler, the data set would load the model to measure its prompts. */
export function withoutEngine(plan: Plan): Plan {
  const isLight = ({ plugin }: Instance): boolean =>
    !plugin.provides?.some((kind) => kind === 'sampler' || kind === 'environment')
  return { ...plan, stages: plan.stages.map((stage) => ({ ...stage, instances: stage.instances.filter(isLight) })) }
}

export const tryOut = <T>({ host }: Workshop, plan: Plan, work: (kernel: Kernel) => Promise<T>): Promise<T> =>
  withKernel(plan, host, async (kernel) => {
    // Progress shows, and so does why a download waits. What the plugins have to say of the data, the run itself will say.
    const reporter = (await kernel.find('reporter')) ?? kernel.host.reporter
    kernel.host.reporter = {
      message: (message) => isWaitingForHub() && reporter.message(message),
      progress: (progress) => reporter.progress(progress),
    }
    return work(kernel)
  })

export const warn = ({ host }: Workshop, text: string): void =>
  host.reporter?.message({ level: 'warn', from: 'recipe', text })

export const instanceOf = ({ stages }: Plan, id: string): Instance =>
  stages[0]!.instances.find((instance) => instance.id === id)!

export const optionsOf = ({ stage }: Kernel, id: string): Record<string, unknown> =>
  stage.instances.find((instance) => instance.id === id)!.options

export const now = (): number => performance.now() / 1000
