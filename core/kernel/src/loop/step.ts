// One training step. GRPO, PPO and supervised training differ in their services, not here.
import {
  environmentFailed,
  episodesOf,
  type Group,
  type LossTerm,
  type Metrics,
  type RewardedEpisode,
  type Sample,
  type ScoredEpisode,
  type StepReport,
  type TokenScores,
  type Update,
} from '@rlvr/contracts'
import { unlessStopped } from '@rlvr/faults'
import type { Kernel } from '../wire/kernel.js'
import type { Rounds } from './rounds.js'
import type { Timer } from './score.js'
import type { LoopServices } from './services.js'

export async function runStep(kernel: Kernel, services: LoopServices, source: Rounds): Promise<StepReport> {
  const [{ position }, { signal }] = [kernel, kernel.host]
  const { secondsAhead } = source
  const seconds: Metrics = {}
  const timed = timer(seconds)

  const groups: Group<ScoredEpisode>[] = []
  async function gather(): Promise<Group<Sample>[]> {
    let selected: Group<RewardedEpisode>[] = []
    let rounds = 0
    do {
      const scored = await source.collect(rounds++, timed)
      groups.push(...scored)
      // Unscorable episodes leave before the baseline, or they would shift it.
      selected = await kernel.emit('selectGroups', [...selected, ...scored.flatMap(dropUnscorable)])
    } while (await kernel.emit('refill', { selected, rounds }))
    signal.throwIfAborted()
    return timed('advantage', async () =>
      kernel.emit('advantages', await services.advantage.estimate(selected, position)),
    )
  }

  const batch = await unlessStopped(gather, signal, () => [])
  signal.throwIfAborted()
  const updates = await source.sampleAheadDuring(timed, () => timed('update', () => train(kernel, services, batch)))
  await timed('update', () => services.sampler.sync(position.version))
  const failures = episodesOf(groups).filter(environmentFailed).length
  if (failures > 0) kernel.reported.environmentFailures = failures
  return {
    step: position.step + 1,
    stage: kernel.stage.name,
    groups,
    batch,
    updates,
    seconds,
    secondsAhead,
    secondsByPlugin: kernel.clock.take(),
    metrics: kernel.reported,
  }
}

function dropUnscorable({ task, episodes }: Group<ScoredEpisode>): Group<RewardedEpisode>[] {
  const kept = episodes.filter((episode): episode is RewardedEpisode => Number.isFinite(episode.reward?.total))
  return kept.length > 0 ? [{ task, episodes: kept }] : []
}

async function train(kernel: Kernel, services: LoopServices, batch: Group<Sample>[]): Promise<Update[]> {
  const updates: Update[] = []
  for await (const part of services.buffer?.batches(batch, kernel.position) ?? [episodesOf(batch)]) {
    // An interrupt is honoured until the weights move. Then the step finishes, so that weights and state agree.
    const signal = updates.some(({ applied }) => applied) ? undefined : kernel.host.signal
    updates.push(...(await learn(kernel, services, part, signal)))
  }
  return updates
}

/** One optimiser step, or none where no sample has a derivative. */
async function learn(
  kernel: Kernel,
  { learner, loss, optimizer }: LoopServices,
  batch: Sample[],
  signal: AbortSignal | undefined,
): Promise<Update[]> {
  const live = batch.filter((sample) => !loss.inert?.(sample))
  if (live.length === 0) return []
  const term = loss.prepare(batch)
  const termOf = (scores: TokenScores, index: number): LossTerm => {
    // An update whose loss throws leaves no trace.
    signal?.throwIfAborted()
    return term(live[index]!, scores)
  }
  const update = await learner.update(live, termOf, {
    temperature: kernel.stage.settings.temperature,
    approximate: live.every(({ oldLogprobs }) => !oldLogprobs),
    optimizer: optimizer.settings(kernel.position),
  })
  if (update.applied) kernel.position.version++
  await kernel.emit('update', { batch, update })
  return [update]
}

const timer =
  (seconds: Metrics): Timer =>
  async (phase, work) => {
    const start = performance.now()
    const result = await work()
    seconds[phase] = (seconds[phase] ?? 0) + (performance.now() - start) / 1000
    return result
  }
