// A step's figures, computed once for the run folder, the terminal and anything else that listens.
import { episodesOf, type Group, policyLength, type ScoredEpisode, type StepReport, sum } from '@rlvr/core'
import type { StepMetrics } from '@rlvr/run'
import { hasVariance } from '@rlvr/signal/stall'

/** Figures that come from the loss, and are null where it has none to give. */
const UNREPORTED = { kl: null, clipShare: null, samplerGap: null }

const mean = (values: number[]): number | null => (values.length > 0 ? sum(values) / values.length : null)
const share = (flags: boolean[]): number | null => mean(flags.map(Number))

function meansByName(records: Record<string, number>[], prefix = ''): Record<string, number | null> {
  const names = new Set(records.flatMap(Object.keys))
  return Object.fromEntries([...names].map((name) => [prefix + name, mean(records.flatMap((one) => one[name] ?? []))]))
}

const isRewarded = ({ reward }: ScoredEpisode): boolean => Number.isFinite(reward?.total)

function correctness(episodes: ScoredEpisode[]): boolean[] {
  return episodes.flatMap(({ verdict }) =>
    verdict && verdict.verdict !== 'unscorable' ? [verdict.verdict === 'accepted'] : [],
  )
}

/** A later round may sample a task again because it failed, which would make accuracy read low. */
const firstTries = (groups: Group<ScoredEpisode>[], prompts: number): ScoredEpisode[] =>
  episodesOf(groups.filter(({ task }, at) => at < prompts || groups.findIndex((one) => one.task.id === task.id) === at))

function samplingFigures(groups: Group<ScoredEpisode>[], seconds: number, prompts: number) {
  const [episodes, tries] = [episodesOf(groups), firstTries(groups, prompts)]
  const lengths = episodes.map(policyLength)
  const entropies = episodes.flatMap((episode) => episode.entropies)
  const totals = (some: ScoredEpisode[]) => some.filter(isRewarded).map(({ reward }) => reward!.total)
  // A group of one can be neither tied nor mixed.
  const contests = groups.map((group) => group.episodes).filter((group) => group.length > 1)
  const accuracy = share(correctness(tries))
  return {
    accuracy,
    reward: mean(totals(tries)),
    usefulGroups: share(contests.map((group) => hasVariance(totals(group)))),
    mixedGroups: accuracy === null ? null : share(contests.map((group) => new Set(correctness(group)).size > 1)),
    unscorable: share(episodes.map((episode) => !isRewarded(episode))),
    cutOff: share(episodes.map(({ stop }) => stop === 'length')),
    episodes: episodes.length,
    tokens: sum(lengths),
    length: mean(lengths),
    lengthMax: lengths.reduce((most, length) => Math.max(most, length), 0),
    entropy: mean(entropies),
    tokensPerSecond: seconds && entropies.length > 0 ? entropies.length / seconds : null,
  }
}

/** `extra` holds what the report does not, such as memory. `prompts` is the size of a round. */
export function stepMetrics(report: StepReport, extra: Record<string, number> = {}, prompts = Infinity): StepMetrics {
  const { step, stage, groups, updates, seconds, secondsAhead = 0, secondsByPlugin = {} } = report
  const applied = updates.filter((update) => update.applied)
  const parts = firstTries(groups, prompts)
    .filter(isRewarded)
    .map(({ reward }) => reward!.parts)
  const own = {
    step,
    stage,
    ...samplingFigures(groups, secondsAhead + (seconds.sample ?? 0), prompts),
    ...meansByName(parts, 'reward/'),
    loss: mean(applied.map(({ loss }) => loss)),
    gradNorm: mean(applied.map(({ gradNorm }) => gradNorm)),
    updates: applied.length,
    skippedUpdates: updates.length - applied.length,
    seconds: sum(Object.values(seconds)),
    ...meansByName([seconds], 'seconds/'),
    ...meansByName([secondsByPlugin], 'secondsByPlugin/'),
    ...extra,
  }
  // `own` comes twice: first for the order of the keys, and last so that no plugin's figure replaces one.
  return { ...own, ...UNREPORTED, ...meansByName(applied.map(({ metrics }) => metrics)), ...report.metrics, ...own }
}
