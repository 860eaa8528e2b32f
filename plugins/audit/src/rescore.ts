// Grades and scores a run's stored rollouts again, under another plan.

import {
  type Group,
  type Host,
  InputError,
  type Kernel,
  mapEpisodes,
  mean,
  needsOf,
  type Plan,
  type ScoredEpisode,
  type Scoring,
  scoreGroups,
  type Verdict,
  withKernel,
} from '@rlvr/core'
import { startScoring } from '@rlvr/grading'
import { compare, providersOf } from '@rlvr/signal'
import { asText } from './auditor.js'
import { type Figures, merged, observed } from './figures.js'
import { excerpt } from './finding.js'
import { meanOf } from './stats.js'
import { groupsOf, openStored } from './stored.js'

interface Outcome {
  verdict: Verdict['verdict'] | null
  reason: string | null
  answer: string | null
  reward: number | null
}

/** A reply whose `verdict` flips, or whose `rank` does: it was above its group's mean and is below, or the reverse. */
export interface Flip {
  flipped: 'verdict' | 'rank'
  step: number
  taskId: string
  group: number
  index: number
  reference?: string
  before: Outcome
  after: Outcome
  text: string
}

export interface Rescoring {
  steps: number
  episodes: number
  /** By change, such as `accepted → rejected`. */
  verdictFlips: Record<string, number>
  rankFlips: number
  rewardsChanged: number
  /** Null where there is nothing to take a mean of. */
  before: { accuracy: number | null; reward: number | null }
  after: Rescoring['before']
  damaged: string[]
}

export interface RescoreRequest {
  from?: number
  to?: number
  onFlip?: (flip: Flip) => void
  host?: Partial<Host>
}

const outcomeOf = ({ verdict, answer, reward }: ScoredEpisode): Outcome => ({
  verdict: verdict?.verdict ?? null,
  reason: verdict?.reason ?? null,
  answer: answer === null ? null : excerpt(answer, 240),
  reward: Number.isFinite(reward?.total) ? reward!.total : null,
})

/** 1 above the group's mean, −1 below it, and 0 at it or without a reward. */
function sidesOf(outcomes: Outcome[]): number[] {
  const middle = mean(outcomes.flatMap(({ reward }) => reward ?? []))
  return outcomes.map(({ reward }) => (reward === null ? 0 : compare(reward, middle)))
}

const withOutcome = (figures: Figures, { verdict, reward }: Outcome): Figures =>
  merged([
    figures,
    observed({ reward, accuracy: verdict && verdict !== 'unscorable' && Number(verdict === 'accepted') }),
  ])

const meansOf = ({ accuracy, reward }: Figures): Rescoring['before'] => ({
  accuracy: accuracy ? meanOf(accuracy) : null,
  reward: reward ? meanOf(reward) : null,
})

async function enter(kernel: Kernel, name: string): Promise<Scoring> {
  const { stages } = kernel.plan
  const index = stages.length === 1 ? 0 : stages.findIndex((stage) => stage.name === name)
  if (index < 0) {
    throw new InputError(
      `The run has a stage "${name}", and the config does not. Give a config with it, or with one stage.`,
    )
  }
  await kernel.enter(index)
  const learned = providersOf(kernel, 'reward').find((one) => needsOf(one).some(({ kind }) => kind === 'learner'))
  if (learned) {
    const text =
      "This reward depends on the model's weights. Rescoring uses the starting weights, so it will differ from the stored reward."
    kernel.host.reporter.message({ level: 'warn', from: learned.id, text })
  }
  return startScoring(kernel)
}

async function score(stored: Group<ScoredEpisode>[], scoring: Scoring): Promise<Group<ScoredEpisode>[]> {
  const bare = mapEpisodes(stored, ({ answer: _a, verdict: _v, reward: _r, tokenRewards: _t, ...episode }) => episode)
  const scored = await scoreGroups(bare, scoring)
  if (stored.every(({ episodes }, at) => scored[at]?.episodes.length === episodes.length)) return scored
  throw new InputError(
    'A plugin drops completions in a hook, so they cannot be paired with the stored ones. Remove it.',
  )
}

/** Reads a step at a time, and writes nothing. Only what grading needs is set up, so most rewards load no model. */
export async function rescoreRun(folder: string, plan: Plan, request: RescoreRequest = {}): Promise<Rescoring> {
  const { from = 1, to = Infinity, onFlip, host = {} } = request
  const { run, damaged } = openStored(folder)
  const counts = { steps: 0, episodes: 0, verdictFlips: {} as Record<string, number>, rankFlips: 0, rewardsChanged: 0 }
  const totals: Record<'before' | 'after', Figures> = { before: {}, after: {} }

  function compareGroup(step: number, group: number, { task, episodes }: Group<ScoredEpisode>, fresh: ScoredEpisode[]) {
    const [old, next] = [episodes.map(outcomeOf), fresh.map(outcomeOf)]
    const [oldSides, nextSides] = [sidesOf(old), sidesOf(next)]
    for (const [at, { index, text }] of episodes.entries()) {
      const [before, after] = [old[at]!, next[at]!]
      totals.before = withOutcome(totals.before, before)
      totals.after = withOutcome(totals.after, after)
      counts.episodes++
      const isSame =
        before.reward === null || after.reward === null
          ? before.reward === after.reward
          : !compare(before.reward, after.reward)
      if (!isSame) counts.rewardsChanged++
      const change = before.verdict !== after.verdict && `${before.verdict ?? 'none'} → ${after.verdict ?? 'none'}`
      if (change) counts.verdictFlips[change] = (counts.verdictFlips[change] ?? 0) + 1
      else if (oldSides[at]! * nextSides[at]! < 0) counts.rankFlips++
      else continue
      const { id: taskId, reference } = asText(task)
      const place = { step, taskId, group, index, reference }
      onFlip?.({ flipped: change ? 'verdict' : 'rank', ...place, before, after, text: excerpt(text, 240) })
    }
  }

  await withKernel(plan, host, async (kernel) => {
    let stage: { name: string; start: number; scoring?: Scoring } | undefined
    for await (const { step, stage: name } of run.metrics()) {
      kernel.host.signal.throwIfAborted()
      if (name !== stage?.name) stage = { name, start: step }
      if (step > to) break
      const stored = step >= from ? await groupsOf(run, step) : undefined
      if (!stored) continue
      stage.scoring ??= await enter(kernel, name)
      const version = stored[0]!.episodes[0]!.spans[0]?.version ?? 0
      Object.assign(kernel.position, { step: step - 1, stageStep: step - stage.start, version })
      const fresh = await score(stored, stage.scoring)
      for (const [at, group] of stored.entries()) compareGroup(step, at, group, fresh[at]!.episodes)
      counts.steps++
    }
  })
  if (counts.steps === 0) {
    throw new InputError(
      `${run.folder} has no rollouts in those steps. Check --from and --to, and train with store.rollouts on.`,
    )
  }
  return { ...counts, before: meansOf(totals.before), after: meansOf(totals.after), damaged: [...damaged] }
}
