import { definePlugin, type Grader, InputError, type Need, type PluginContext } from '@rlvr/core'
import { createGrader, createRunner, type HasTargets, timedExtractor } from '@rlvr/grading'
import { guardSignal } from '@rlvr/signal'
import { verifyCommand } from '../verify/command.js'
import { targetsOf } from './calls.js'
import { createMeasurer } from './measure.js'
import { createMonitor } from './monitor.js'
import { checkOptions, type NamedPart, readParts } from './options.js'
import { schema } from './schema.js'
import { rewardGroup } from './total.js'
import type { RewardOptions } from './types.js'

export const plugin = definePlugin<typeof schema, RewardOptions>({
  name: '@rlvr/plugin-reward',
  kernel: '^1.0.0',
  mayChange: ['concurrency', 'workers', 'workerMemory', 'maxFailures', 'patience'],
  schema,
  check: checkOptions,
  commands: { verify: verifyCommand },
  provides: ['grader', 'reward'],
  requires: ({ verifier, parts }): Need[] => [
    { kind: 'extractor', optional: true },
    { kind: 'verifier', id: verifier, optional: true },
    ...readParts(parts).flatMap((part) =>
      (['verifier', 'reward'] as const).filter((kind) => part[kind]).map((kind) => ({ kind, id: part[kind] })),
    ),
  ],
  setup(ctx, options) {
    const parts = readParts(options.parts)
    const main = ctx.providerOf('verifier')
    checkParts(ctx, parts, main)
    const ids = [main, ...parts.map(({ verifier }) => verifier)].filter((id) => id !== undefined)
    const verifiers = new Map(ids.map((id) => [id, ctx.get('verifier', id === main ? undefined : id)]))

    const monitor = createMonitor(ctx, options.maxFailures)
    const run = monitor.watch(createRunner(ctx, options, verifiers, targetsOf(options)))
    const extractor = timedExtractor(ctx.find('extractor'), options.timeout)
    const graderFor = (id: string | undefined): Grader => {
      const verifier = id === undefined ? undefined : { id, service: verifiers.get(id)! }
      return createGrader({ extractor, verifier, second: id !== main, run, rejectsCutOff: options.cutOff === 'reject' })
    }
    const setup = { ...options, parts, measure: createMeasurer(ctx, run, graderFor) }

    const grader = graderFor(main)
    const measuring = taskPartsOf(parts)
    guardSignal(ctx, {
      grader,
      extractor,
      verifier: main === undefined ? undefined : verifiers.get(main),
      patience: options.patience,
      taskParts: measuring.map(({ name }) => name),
      // With `maxFailures` at 1, the user lets training go on however many tasks are unscorable.
      needsFit: measuring.length === 1 && measuring[0]!.verifier === undefined && options.maxFailures < 1,
    })

    ctx.provide('grader', grader)
    ctx.provide('reward', {
      ignoresAnswer: ignoresAnswer(ctx, parts),
      async score(group, at) {
        const { rewards, failures } = await rewardGroup(group, at, setup)
        monitor.record(group.task, rewards.length, failures)
        return rewards
      },
    })
  },
})
Object.assign(plugin, { targetsOf } satisfies HasTargets)

/** The parts that are no bonus. Without a verification part, nothing tells a bonus from the task. */
function taskPartsOf(parts: NamedPart[]): NamedPart[] {
  const measuring = parts.filter(({ kind, weight }) => weight !== 0 && (kind === 'verification' || kind === 'reward'))
  return measuring.some(({ kind }) => kind === 'verification') ? measuring : []
}

/** True if it wraps a reward that scores the reasoning alone, and adds no part that could read the answer. */
function ignoresAnswer(ctx: PluginContext, parts: NamedPart[]): boolean {
  const readers = parts.filter((part) => part.weight !== 0 && mayReadAnswer(part))
  return (
    readers.length > 0 &&
    readers.every(({ kind, reward }) => kind === 'reward' && ctx.get('reward', reward).ignoresAnswer)
  )
}

const mayReadAnswer = ({ kind }: NamedPart): boolean => ['verification', 'function', 'reward'].includes(kind)

/** Catches a reward that would silently ignore, or silently lack, what it is meant to measure. */
function checkParts(ctx: PluginContext, parts: NamedPart[], verifier: string | undefined): void {
  const fix = (name: string): string => `Add one, or remove the part with --set ${ctx.id}.parts.${name}=null.`
  for (const { name, kind, rubric, weight } of parts) {
    if (weight === 0) continue
    if (kind === 'verification' && !verifier) {
      throw new InputError(`the part "${name}" needs a verifier, and no entry provides one. ${fix(name)}`)
    }
    if (kind === 'format' && (!rubric || rubric.answer) && !ctx.find('extractor')) {
      throw new InputError(`the part "${name}" needs an extractor, and no entry provides one. ${fix(name)}`)
    }
  }
  if (verifier && !parts.some(mayReadAnswer)) {
    ctx.log.warn(`No part rewards a correct answer. Add one with --set ${ctx.id}.parts.accuracy.type=verification.`)
  }
}
