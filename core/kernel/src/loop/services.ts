// The services that the loop calls.
import type { Services } from '@rlvr/contracts'
import { providerFor } from '../plan/needs.js'
import type { Plan } from '../plan/plugin.js'
import type { Kernel } from '../wire/kernel.js'

const required = [
  'model',
  'sampler',
  'learner',
  'dataset',
  'environment',
  'reward',
  'advantage',
  'loss',
  'optimizer',
] as const
const optional = ['grader', 'buffer'] as const
const needs = [...required.map((kind) => ({ kind })), ...optional.map((kind) => ({ kind, optional: true }))]

export type LoopServices = Pick<Services, (typeof required)[number]> &
  Partial<Pick<Services, (typeof optional)[number]>>

/** Throws unless every stage has one provider for each service that training needs. */
export function checkTrainable(plan: Plan): void {
  for (const { instances } of plan.stages) for (const need of needs) providerFor(instances, need, 'Training')
}

/** Each call's time is charged to the provider. */
export async function loopServices(kernel: Kernel): Promise<LoopServices> {
  const services: Record<string, unknown> = {}
  for (const need of needs) {
    const provider = providerFor(kernel.stage.instances, need, 'Training')
    if (provider) services[need.kind] = kernel.clock.watch(provider.id, await kernel.get(need.kind))
  }
  return services as LoopServices
}
