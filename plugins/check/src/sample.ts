// Draws a small sample from the model, within a budget of tokens. A time limit can only cut it short.
import {
  deriveSeed,
  episodesOf,
  type Group,
  InputError,
  mapEpisodes,
  rollOut,
  type ScoredEpisode,
  scoreGroups,
  sum,
  type Task,
} from '@rlvr/core'
import { type Bench, isAccepted, score } from './bench.js'
import { shareOf } from './finding.js'

const MAX_GROUP = 8
/** Replies in one batch: enough for the engine's speed to be near that of training. */
const ROUND = 32
const MAX_REPLIES = 256
const MIN_REPLIES = 16
/** From this share of lost replies on, part of the budget goes to finding out how long they would be. */
export const MANY_CUT = 0.25

export interface Budget {
  /** Tokens to generate, at most. */
  tokens: number
  /** No further round starts after this, and the findings then say that they are incomplete. */
  seconds: number
}

export interface Reply extends ScoredEpisode {
  /** Its answer is right, in whatever format. Null if it could not be graded. */
  lenient: boolean | null
}

export interface Draw {
  groups: Group<Reply>[]
  replies: Reply[]
  /** The length cap that it was drawn with. */
  cap: number
  seconds: number
}

export interface Sampled {
  /** As training would draw it, unless the budget forced a lower cap. */
  usual: Draw
  /** One reply to each of more tasks, where the first groups were nearly all wrong or all right. */
  wider: Reply[]
  /** With a higher cap, where many of the usual replies were cut off. */
  longer?: Draw
  /** The time limit ended it before the budget of tokens did. */
  isOutOfTime: boolean
}

/** Cut off, and the worse for it. */
export const isLost = (reply: Reply): boolean => reply.stop === 'length' && !isAccepted(reply)

async function drawRound(
  bench: Bench,
  tasks: Task[],
  groupSize: number,
  cap: number,
  round: number,
): Promise<Draw & Budget> {
  const { kernel, grader } = bench
  const { seed, temperature } = kernel.stage.settings
  const { signal, reporter } = kernel.host
  const onProgress = (done: number, total: number): void => reporter.progress({ label: 'sampling', done, total })
  const started = performance.now()
  const played = await rollOut(tasks, bench, {
    groupSize,
    temperature,
    maxTokens: cap,
    seed: deriveSeed(seed, 'check', round),
    signal,
    onProgress,
  })
  const scored = await score(bench, played)
  if (scored.length === 0) throw new InputError('A plugin drops every completion in a hook, so none can be checked.')
  const seconds = (performance.now() - started) / 1000
  const regraded = episodesOf(await scoreGroups(scored, { grader, lenient: true }))
  const groups = mapEpisodes(scored, (episode, at): Reply => {
    const { verdict } = regraded[at]!
    const isGraded = verdict && verdict.verdict !== 'unscorable' && episode.verdict?.verdict !== 'unscorable'
    return { ...episode, lenient: isGraded ? verdict.verdict === 'accepted' || isAccepted(episode) : null }
  })
  const tokens = sum(episodesOf(played).map(({ tokens }) => tokens.length))
  return { groups, replies: episodesOf(groups), cap, seconds, tokens }
}

const joined = (rounds: Draw[]): Draw => ({
  groups: rounds.flatMap(({ groups }) => groups),
  replies: rounds.flatMap(({ replies }) => replies),
  cap: rounds[0]!.cap,
  seconds: sum(rounds.map(({ seconds }) => seconds)),
})

export async function drawSample(bench: Bench, tasks: Task[], budget: Budget): Promise<Sampled> {
  const { settings } = bench.kernel.stage
  const left = { ...budget }
  let [used, rounds] = [0, 0]
  async function draw(groups: number, groupSize: number, cap: number): Promise<Draw> {
    const some = Array.from({ length: groups }, () => tasks[used++ % tasks.length]!)
    const round = await drawRound(bench, some, groupSize, cap, rounds++)
    left.tokens -= round.tokens
    left.seconds -= round.seconds
    return round
  }
  /** How many replies the rest of the budget surely covers. */
  const affordable = (cap: number): number => Math.floor(Math.min(ROUND, left.tokens / cap))
  let isOutOfTime = false
  /** Asked only when another round is due. The clock never sizes a round, so a whole sample is always the same. */
  function hasTime(): boolean {
    isOutOfTime = left.seconds <= 0
    return !isOutOfTime
  }

  const groupSize = Math.min(settings.groupSize, MAX_GROUP)
  const cap = Math.max(1, Math.min(settings.maxTokens, Math.floor(budget.tokens / MIN_REPLIES)))
  const usual = [await draw(Math.max(1, Math.floor(affordable(cap) / groupSize)), groupSize, cap)]
  const isCutShort = (): boolean => cap === settings.maxTokens && shareOf(joined(usual).replies, isLost) >= MANY_CUT
  // The few tasks of the first round may be harder or easier than the rest.
  const accuracy = shareOf(usual[0]!.replies, ({ lenient }) => lenient === true)
  const spare = groupSize > 1 && !isCutShort() && (accuracy < 0.1 || accuracy > 0.9) ? affordable(cap) : 0
  const wider = spare >= 1 && hasTime() ? (await draw(spare, 1, cap)).replies : []
  while (joined(usual).replies.length < MAX_REPLIES && !isCutShort()) {
    const groups = Math.floor(affordable(cap) / groupSize)
    if (groups < 1 || !hasTime()) break
    usual.push(await draw(groups, groupSize, cap))
  }
  if (!isCutShort()) return { usual: joined(usual), wider, isOutOfTime }

  // One reply to each of many tasks says more about length and difficulty than a few groups would.
  const higher = Math.min(Math.max(2 * cap, 256), Math.floor(left.tokens / MAX_GROUP))
  const longer: Draw[] = []
  while (higher >= 1.5 * cap && longer.length < MAX_REPLIES / ROUND) {
    const replies = affordable(higher)
    if (replies < MAX_GROUP || !hasTime()) break
    longer.push(await draw(replies, 1, higher))
  }
  return { usual: joined(usual), wider, isOutOfTime, ...(longer.length > 0 && { longer: joined(longer) }) }
}
