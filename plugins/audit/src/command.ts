import { type Command, type CommandContext, InputError, sum } from '@rlvr/core'
import { findingLine, oneLine, percent, placeOf, quoted, rounded, TOO_EARLY } from './finding.js'
import { auditRun } from './replay.js'
import { type Flip, type Rescoring, rescoreRun } from './rescore.js'

/** Flips of each kind that are shown as text. */
const SHOWN = 20

export const auditCommand: Command = {
  description: 'Find reward hacking, collapse and stalls in a run, or rescore its rollouts',
  usage: '<run> [config]',
  flags: {
    '--rescore': "grade the stored rollouts again, under [config] or the run's own config, with any --set",
    '--from <step>': 'with --rescore: the first step',
    '--to <step>': 'with --rescore: the last step',
  },
  run: (ctx) => (ctx.flags.rescore ? rescore(ctx) : audit(ctx)),
}

const say = ({ host }: CommandContext, level: 'info' | 'warn', text: string): void =>
  host.reporter.message({ level, from: 'audit', text })

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

function warnOfDamage(ctx: CommandContext, damaged: string[]): void {
  const more = damaged.length > 3 ? ` and ${damaged.length - 3} more files` : ''
  if (damaged.length > 0)
    say(ctx, 'warn', `Skipped what could not be read in ${damaged.slice(0, 3).join(', ')}${more}.`)
}

async function audit(ctx: CommandContext): Promise<void> {
  const { args, flags, overrides, host } = ctx
  const setsOthers = overrides.some((entry) => (entry as { id?: string }).id !== 'audit')
  if (setsOthers || (args[1] ?? flags.from ?? flags.to) !== undefined) {
    throw new InputError(
      "A config, --from, --to and --set of another plugin's option are for rescoring. Add --rescore.",
    )
  }
  const { findings, tooEarly, steps, unseen, damaged } = await auditRun(args[0]!, { overrides, host })
  warnOfDamage(ctx, damaged)
  if (unseen > 0) {
    say(
      ctx,
      'warn',
      `There are no rollouts for ${counted(unseen, 'step')}. Metrics alone cannot show what a reward favors.`,
    )
  }
  for (const finding of findings) host.print({ type: 'finding', ...finding }, findingLine(finding))
  if (findings.length === 0) say(ctx, 'info', `No findings in ${counted(steps, 'step')}.${tooEarly ? TOO_EARLY : ''}`)
}

function stepOf(flag: string, text: unknown): number | undefined {
  if (text === undefined || /^\d+$/.test(String(text))) return text === undefined ? undefined : Number(text)
  throw new InputError(`--${flag} must be a step's number, not "${text}".`)
}

const figure = (value: number | null, show: (value: number) => unknown = rounded): unknown =>
  value === null ? 'none' : show(value)

function flipLine({ flipped, before, after, reference, text, ...place }: Flip): string {
  const change =
    flipped === 'verdict'
      ? `${before.verdict ?? 'no verdict'} → ${after.verdict ?? 'no verdict'}${after.reason ? ` (${after.reason})` : ''}`
      : "crossed its group's mean"
  const wanted = reference === undefined ? '' : `, reference ${quoted(reference)}`
  const reward = `reward ${figure(before.reward)} → ${figure(after.reward)}`
  return oneLine(`${placeOf(place)}: ${change}, ${reward}${wanted}: ${quoted(text, 100)}`)
}

function rescoringText({ steps, episodes, verdictFlips, rankFlips, rewardsChanged, before, after }: Rescoring): string {
  const flips = sum(Object.values(verdictFlips))
  const kinds = Object.entries(verdictFlips).map(([change, count]) => `${count} ${change}`)
  const isCut = Math.max(flips, rankFlips) > SHOWN
  return [
    `Rescored ${counted(episodes, 'rollout')} of ${counted(steps, 'step')}.`,
    `Verdicts that flip: ${flips}${flips > 0 ? ` (${kinds.join(', ')})` : ''}.`,
    `Rewards that change: ${rewardsChanged}. With the same verdict, ${rankFlips} cross their group's mean.`,
    `Accuracy: ${figure(before.accuracy, percent)} → ${figure(after.accuracy, percent)}. ` +
      `Mean reward: ${figure(before.reward)} → ${figure(after.reward)}.`,
    ...(isCut ? [`The first ${SHOWN} of each kind are shown, and --json gives all.`] : []),
  ].join('\n')
}

async function rescore(ctx: CommandContext): Promise<void> {
  const { args, flags, host } = ctx
  const [from, to] = [stepOf('from', flags.from), stepOf('to', flags.to)]
  const plan = await ctx.plan({ run: args[0]!, config: args[1] })
  const shown = { verdict: 0, rank: 0 }
  const onFlip = (flip: Flip): void =>
    host.print({ type: 'flip', ...flip }, shown[flip.flipped]++ < SHOWN ? flipLine(flip) : '')
  const result = await rescoreRun(args[0]!, plan, { from, to, onFlip, host })
  warnOfDamage(ctx, result.damaged)
  host.print({ type: 'rescore', ...result }, rescoringText(result))
}
