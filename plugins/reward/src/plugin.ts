import { definePlugin, type Grader, InputError, type Need, type PluginContext } from '@rlvr/core'
import { createGrader, withDeadline } from './grader.js'
import { createRunner } from './jobs/runner.js'
import { createMeasurer } from './measure.js'
import { createMonitor } from './monitor.js'
import { checkOptions, type NamedPart, readParts } from './options.js'
import { schema } from './schema.js'
import { scoreGroup } from './scorer.js'
import { guardSignal } from './signal/guard.js'
import type { RewardOptions } from './types.js'
import { verifyCommand } from './verify.js'

export const plugin = definePlugin<typeof schema, RewardOptions>({
  name: '@rlvr/plugin-reward',
  kernel: '^1.0.0',
  mayChange: ['concurrency', 'workers', 'workerMemory', 'patience'],
  hooks: { preview: 'observe' },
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
    const run = monitor.watch(createRunner(ctx, options, { verifiers, parts: new Map(parts.map((p) => [p.name, p])) }))
    const graderFor = (id: string | undefined): Grader => {
      const verifier = id === undefined ? undefined : { id, service: verifiers.get(id)! }
      return createGrader({
        extractor: withDeadline(ctx.find('extractor'), options.timeout),
        verifier,
        second: id !== main,
        run,
        cutOff: options.cutOff,
      })
    }
    const setup = { ...options, parts, measure: createMeasurer(ctx, run, graderFor) }

    const grader = graderFor(main)
    guardSignal(ctx, {
      grader,
      extractor: ctx.find('extractor'),
      verifier: main === undefined ? undefined : verifiers.get(main),
      patience: options.patience,
      parts,
      allowsUnscorable: options.maxFailures >= 1,
    })

    ctx.provide('grader', grader)
    ctx.provide('reward', {
      ignoresAnswer: ignoresAnswer(ctx, parts),
      async score(group, at) {
        const { rewards, failures } = await scoreGroup(group, at, setup)
        monitor.record(group.task, rewards.length, failures)
        return rewards
      },
    })
  },
})

/** True if it wraps a reward that pays for the reasoning alone, and adds no part that could read the answer. */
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
  const cure = (name: string): string => `Add one, or remove the part with --set ${ctx.id}.parts.${name}=null.`
  for (const { name, kind, rubric, weight } of parts) {
    if (weight === 0) continue
    if (kind === 'verification' && !verifier) {
      throw new InputError(`the part "${name}" needs a verifier, and no entry provides one. ${cure(name)}`)
    }
    if (kind === 'format' && (!rubric || rubric.answer) && !ctx.find('extractor')) {
      throw new InputError(`the part "${name}" needs an extractor, and no entry provides one. ${cure(name)}`)
    }
  }
  if (verifier && !parts.some(mayReadAnswer)) {
    ctx.log.warn(`No part pays for a right answer. Add one with --set ${ctx.id}.parts.accuracy.type=verification.`)
  }
}
