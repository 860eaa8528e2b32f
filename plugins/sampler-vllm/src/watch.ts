// Has the learner score each training rollout under the weights that wrote it. That measures the gap, finds a server
// with stale weights, and supplies what vLLM does not: entropies, and logprobs at the run's temperature.
import { createHash } from 'node:crypto'
import {
  type Episode,
  episodesOf,
  type GradedEpisode,
  type Group,
  isDemonstration,
  mapEpisodes,
  mean,
  type PluginContext,
  type WeightsName,
} from '@rlvr/core'
import { atTemperature, couldBeStale, exceeds, fitsOlder, ifOnlyRounding, MAX_GAP, meanGap, nats } from './gap.js'
import { greet } from './greeting.js'
import type { VllmOptions } from './options.js'
import type { SamplerParts, Served, Watcher } from './sampler.js'

/** About this many of each server's tokens are also scored under older weights. */
const TOKENS_FOR_OLDER = 256

/** One turn, as a range in its episode's per-token arrays. */
interface Stretch {
  episode: Episode
  start: number
  end: number
}

type Scores = Map<Episode, { logprobs: number[]; entropy: number[] }>

const keyOf = (logprobs: number[]): string => createHash('sha256').update(String(logprobs)).digest('base64')

const logprobsIn = (stretches: Stretch[], scores?: Scores): number[] =>
  stretches.flatMap(({ episode, start, end }) => (scores?.get(episode) ?? episode).logprobs.slice(start, end))

export class Watch implements Watcher {
  private isRaw = true
  /** Which server wrote each reply since the last round, by its logprobs. */
  private readonly writers = new Map<string, string>()
  /** Copies of the policy in the learner, oldest first. */
  private copies: { name: WeightsName; version: number }[] = []
  /** The figures of this step's rounds so far. */
  private readonly rounds: { gap: number; lag: number }[] = []

  constructor(
    private readonly ctx: PluginContext,
    private readonly parts: SamplerParts,
    private readonly options: Pick<VllmOptions, 'maxGap' | 'overlap'>,
  ) {
    // `rlvr check` fires `verification` too, on episodes that no server wrote.
    let isTraining = false
    ctx.on('stageStart', () => {
      this.copies = []
      isTraining = true
    })
    ctx.on('verification', (groups) => (isTraining ? this.review(groups) : groups))
    ctx.on('advantages', async (_, { version }) => {
      this.report()
      await this.keepCopy(version)
    })
  }

  async greet(): Promise<void> {
    const { modules } = await this.parts.learner.getAdapter()
    const isTrained = Object.values(modules).some(({ b }) => b.data.some((value) => value !== 0))
    const { maxGap = isTrained ? MAX_GAP.trained : MAX_GAP.untrained } = this.options
    this.isRaw = await greet(this.parts, this.ctx.id, maxGap, this.ctx.signal)
  }

  note(replies: Served[]): void {
    for (const { completion, address } of replies) this.writers.set(keyOf(completion.logprobs), address)
  }

  private report(): void {
    const { pool } = this.parts
    const rounds = this.rounds.splice(0)
    const figures = {
      // Only a step's first round can be sampled ahead.
      ...(rounds[0] && { gap: mean(rounds.map(({ gap }) => gap)), lag: rounds[0].lag }),
      servers: pool.up.length,
      failures: pool.failures,
    }
    pool.failures = 0
    for (const [name, value] of Object.entries(figures)) this.ctx.report({ [`${this.ctx.id}/${name}`]: value })
  }

  /** The next rollout needs the version before its own, and with overlap its own too. */
  private async keepCopy(version: number): Promise<void> {
    if (this.copies.at(-1)?.version === version) return
    const isFull = this.copies.length === (this.options.overlap ? 2 : 1)
    const name = isFull ? this.copies.shift()!.name : `vllm-${this.copies.length}`
    await this.parts.learner.snapshot(name)
    this.copies.push({ name, version })
  }

  private async review(groups: Group<GradedEpisode>[]): Promise<Group<GradedEpisode>[]> {
    const { position, settings } = this.ctx
    const episodes = episodesOf(groups).filter((episode) => !isDemonstration(episode))
    const byServer = this.stretchesByServer(episodes)
    if (episodes.length === 0) return groups
    const { version } = episodes[0]!.spans[0]!
    const weights = this.copies.find((copy) => copy.version === version)?.name ?? 'policy'
    const asServed = this.isRaw ? 1 : settings.temperature
    const scores = await this.score(episodes, weights, asServed)
    for (const [address, stretches] of byServer) await this.check(address, stretches, scores, version, asServed)

    const all = [...byServer.values()].flat()
    const gap = meanGap(logprobsIn(all), logprobsIn(all, scores))
    this.rounds.push({ gap, lag: position.version - version })

    const { temperature } = settings
    const tempered = asServed === temperature ? scores : await this.score(episodes, weights, temperature)
    return mapEpisodes(groups, (episode) => {
      const [raw, own] = [scores.get(episode), tempered.get(episode)]
      if (!raw || !own) return episode
      const served = episode.logprobs
      const logprobs = own === raw ? served : atTemperature(served, raw.logprobs, own.logprobs, temperature)
      return { ...episode, logprobs, entropies: own.entropy }
    })
  }

  /** Each server is judged alone, so that healthy ones cannot hide a stale one. */
  private stretchesByServer(episodes: Episode[]): Map<string, Stretch[]> {
    const byServer = new Map<string, Stretch[]>()
    for (const episode of episodes) {
      let start = 0
      for (const span of episode.spans) {
        const end = start + span.end - span.start
        const address = this.writers.get(keyOf(episode.logprobs.slice(start, end))) ?? 'a server'
        if (!byServer.has(address)) byServer.set(address, [])
        byServer.get(address)!.push({ episode, start, end })
        start = end
      }
    }
    this.writers.clear()
    return byServer
  }

  private async check(
    address: string,
    stretches: Stretch[],
    scores: Scores,
    version: number,
    temperature: number,
  ): Promise<void> {
    const { id } = this.ctx
    const [served, own] = [logprobsIn(stretches), logprobsIn(stretches, scores)]
    const gap = `its logprobs differ from the learner's by ${nats(meanGap(served, own))}`
    const fix = 'Restart it, check that it reads the adapter folder, and continue with --resume.'
    if (exceeds(served, own, this.options.maxGap ?? MAX_GAP.trained)) {
      throw new Error(
        `${address} seems to sample from stale weights: at version ${version} ${gap}. ${fix} ${ifOnlyRounding(id)}`,
      )
    }
    if (!couldBeStale(served, own)) return

    const some: Stretch[] = []
    for (const stretch of stretches) if (logprobsIn(some).length < TOKENS_FOR_OLDER) some.push(stretch)
    const episodes = [...new Set(some.map(({ episode }) => episode))]
    const before = this.copies.findLast((copy) => copy.version < version)
    for (const older of [before?.name ?? [], 'reference'].flat()) {
      const olderScores = await this.score(episodes, older, temperature)
      if (!fitsOlder(logprobsIn(some), logprobsIn(some, scores), logprobsIn(some, olderScores))) continue
      const which = older === 'reference' ? 'the reference' : `version ${before!.version}`
      throw new Error(`${address} samples from stale weights: at version ${version} ${gap}, and fit ${which}. ${fix}`)
    }
  }

  private async score(episodes: Episode[], weights: WeightsName, temperature: number): Promise<Scores> {
    const scores = await this.parts.learner.score(episodes, { weights, temperature })
    return new Map(episodes.map((episode, at) => [episode, scores[at]!]))
  }
}
