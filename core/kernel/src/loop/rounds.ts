// From tasks to scored episodes. Grading overlaps sampling, and sampling may overlap training.
import type { Group, Position, ScoredEpisode, Task } from '@rlvr/contracts'

import type { Kernel } from '../wire/kernel.js'
import { EarlyGrades, mayGradeEarly } from './grades.js'
import { rollOut } from './rollout.js'
import { scoreGroups, type Timer } from './score.js'
import { deriveSeed } from './seed.js'
import type { LoopServices } from './services.js'

interface Played {
  groups: Group[]
  grades: EarlyGrades | undefined
}

/** One stage's rounds of sampling. */
export class Rounds {
  private readonly gradesEarly: boolean
  private ahead: Promise<Played> | undefined
  /** How long the coming round took to sample, if that has been done ahead. */
  secondsAhead: number | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly services: LoopServices,
  ) {
    this.gradesEarly = mayGradeEarly(kernel.stage.instances)
  }

  async collect(round: number, timed: Timer): Promise<Group<ScoredEpisode>[]> {
    const { kernel } = this
    const { groups, grades } = await this.next(round, timed)
    const sampled = await timed('verify', () => kernel.emit('rollout', groups))
    return scoreGroups(sampled, { grader: grades, training: { kernel, reward: this.services.reward, timed } })
  }

  /** Runs `train`, and meanwhile the next step's first round where that is allowed. Both have ended on return. */
  async sampleAheadDuring<T>(timed: Timer, train: () => Promise<T>): Promise<T> {
    const { position, stage, host } = this.kernel
    const { sampler, buffer } = this.services
    const isLast = position.stageStep + 1 >= stage.settings.steps
    if (!sampler.remote?.overlap || buffer?.needsFresh || isLast) return train()

    const cancel = new AbortController()
    this.ahead = this.playAhead(AbortSignal.any([host.signal, cancel.signal]))
    // Its failure belongs to the next step, so that this one can still be saved.
    const ended = Promise.allSettled([this.ahead])
    try {
      return await train()
    } catch (error) {
      cancel.abort()
      throw error
    } finally {
      await timed('wait', () => ended)
    }
  }

  private async playAhead(signal: AbortSignal): Promise<Played> {
    const { position } = this.kernel
    const at = { ...position, step: position.step + 1, stageStep: position.stageStep + 1 }
    position.ahead = await this.draw()
    const tasks = await this.kernel.emit('tasks', position.ahead, at)
    const start = performance.now()
    const played = await this.play(tasks, at, 0, signal)
    this.secondsAhead = (performance.now() - start) / 1000
    await played.grades?.settled()
    return played
  }

  private async next(round: number, timed: Timer): Promise<Played> {
    const { position, host } = this.kernel
    const [played, drawn] = [this.ahead, position.ahead]
    this.ahead = this.secondsAhead = position.ahead = undefined
    if (played) return played
    const tasks = await this.kernel.emit('tasks', drawn ?? (await this.draw()))
    return timed('sample', () => this.play(tasks, position, round, host.signal))
  }

  private async draw(): Promise<Task[]> {
    const { kernel, services } = this
    return (await kernel.emit('draw', undefined)) ?? services.dataset.take(kernel.stage.settings.prompts)
  }

  private async play(tasks: Task[], at: Position, round: number, signal: AbortSignal): Promise<Played> {
    const { environment, sampler, model, grader } = this.services
    const { seed, groupSize, temperature, maxTokens } = this.kernel.stage.settings
    const grades = grader && new EarlyGrades(grader)
    const players = { environment, sampler, tokenizer: model.tokenizer, context: this.kernel }
    const groups = await rollOut(tasks, players, {
      groupSize,
      temperature,
      maxTokens,
      seed: deriveSeed(seed, at.stage, at.stageStep, round),
      demonstrate: true,
      willTrain: true,
      signal,
      onProgress: (done, total) => this.kernel.host.reporter.progress({ label: 'sampling', done, total }),
      onEpisode: this.gradesEarly ? (task, episode) => grades?.start(task, episode) : undefined,
    })
    return { groups, grades }
  }
}
