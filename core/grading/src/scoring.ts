// Lets a command score as a training step does, without starting the rest of a run.
import { type Instance, type Kernel, needsOf, type Scoring, type ServiceKind } from '@rlvr/core'

const SCORING: ServiceKind[] = ['extractor', 'verifier', 'sandbox', 'grader', 'reward']

/**
 * Starts the grader, the reward and the plugins that may change their results through hooks, for `scoreGroups`. Those
 * provide no service, so nothing else would start them. One that needs a service beyond scoring and `running` stays off.
 */
export async function startScoring(kernel: Kernel, running: ServiceKind[] = []): Promise<Scoring> {
  const kinds = [...SCORING, ...running]
  const mayShape = (instance: Instance): boolean =>
    !instance.plugin.provides?.length && needsOf(instance).every(({ kind }) => kinds.includes(kind))
  await kernel.start(mayShape)
  return { grader: await kernel.find('grader'), training: { kernel, reward: await kernel.get('reward') } }
}
