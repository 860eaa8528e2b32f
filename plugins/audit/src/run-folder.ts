// Reads a run folder as a stream, whether the run finished, crashed or still goes on.

import { createReadStream, existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import {
  type Evaluation,
  type Group,
  InputError,
  type PlanSource,
  type RunResult,
  type ScoredEpisode,
  type Task,
} from '@rlvr/core'
import { readRunFile } from '@rlvr/core/helpers'
import type { PlanDescription } from '@rlvr/run'
import type { Finding } from './finding.js'

export type StepLine = { step: number; stage: string } & Record<string, unknown>
export type StoredScore = Omit<Evaluation, 'replies'> & { stage: string }
type Rollout = ScoredEpisode & { step: number; group: number; task: Task; advantage?: unknown; values?: unknown }

const ORDER = ['before-test', 'during-validation', 'during-test', 'after-test']
const EVALUATION = new RegExp(String.raw`^step-(\d+)(?:-stage(\d+))?-(${ORDER.join('|')})\.json$`)

const isStepLine = (line: Partial<StepLine>): boolean => Number.isInteger(line.step) && typeof line.stage === 'string'

const isRollout = ({ group, task, text, answer, reward, spans, logprobs, entropies }: Partial<Rollout>): boolean =>
  Number.isInteger(group) &&
  task?.id !== undefined &&
  typeof text === 'string' &&
  (answer === null || typeof answer === 'string') &&
  (reward === null || typeof reward?.parts === 'object') &&
  [spans, logprobs, entropies].every(Array.isArray)

const isFinding = (one: Finding | null): boolean => !!one?.steps && Array.isArray(one.examples)

export async function recordedFindings(folder: string): Promise<Finding[] | undefined> {
  const { findings } = readRunFile<{ findings?: Finding[] }>(join(folder, 'audit.json')) ?? {}
  return Array.isArray(findings) && findings.every(isFinding) ? findings : undefined
}

export class RunFolder {
  /** The files in which something had to be skipped. */
  readonly damaged = new Set<string>()

  private constructor(
    readonly path: string,
    readonly config: PlanDescription & { source?: PlanSource },
  ) {}

  static async open(folder: string): Promise<RunFolder> {
    const path = resolve(folder)
    if (!existsSync(path)) throw new InputError(`${path} does not exist. Name a run's folder, such as runs/first.`)
    const config = readRunFile<RunFolder['config']>(join(path, 'config.json'))
    const stages = Array.isArray(config?.stages) ? config.stages : []
    if (config && stages.length > 0 && stages.every((stage) => Array.isArray(stage?.plugins))) {
      return new RunFolder(path, config)
    }
    throw new InputError(`${path} is not a run: it has no config.json of one. Name the folder that training wrote.`)
  }

  /** A step counts once its metrics line is whole. */
  steps(): AsyncGenerator<StepLine> {
    return this.lines('metrics.jsonl', isStepLine)
  }

  /** Undefined if the step's rollouts were not kept. */
  async groups(step: number): Promise<Group<ScoredEpisode>[] | undefined> {
    const name = join('rollouts', `step-${String(step).padStart(6, '0')}.jsonl`)
    const groups = new Map<number, Group<ScoredEpisode>>()
    for await (const line of this.lines<Rollout>(name, isRollout)) {
      const { step: _step, advantage: _advantage, values: _values, group, task, ...episode } = line
      if (!groups.get(group)?.episodes.push(episode)) groups.set(group, { task, episodes: [episode] })
    }
    return groups.size > 0 ? [...groups.values()] : undefined
  }

  /** In the order in which they were made, without their replies. */
  async evaluations(): Promise<StoredScore[]> {
    const names = await readdir(join(this.path, 'evaluations')).catch(() => [])
    const files = names
      .flatMap((name) => {
        const [, step, stage = 0, moment] = EVALUATION.exec(name) ?? []
        return moment ? [{ name, step: Number(step), stage: Number(stage), rank: ORDER.indexOf(moment) }] : []
      })
      .sort((a, b) => a.step - b.step || a.stage - b.stage || a.rank - b.rank)
    const scores: StoredScore[] = []
    for (const { name } of files) {
      const stored = await this.optional<StoredScore & { replies: unknown }>(join('evaluations', name))
      const { replies: _, ...score } = stored ?? {}
      if ('stage' in score) scores.push(score as StoredScore)
    }
    return scores
  }

  summary(): Promise<RunResult | undefined> {
    return this.optional('summary.json')
  }

  private async optional<T>(name: string): Promise<T | undefined> {
    try {
      return readRunFile<T>(join(this.path, name))
    } catch {
      this.damaged.add(name)
      return undefined
    }
  }

  private async *lines<T>(name: string, isValid: (line: Partial<T>) => boolean): AsyncGenerator<T> {
    const path = join(this.path, name)
    if (!existsSync(path)) return
    const input = createReadStream(path)
    try {
      for await (const text of createInterface({ input, crlfDelay: Infinity })) {
        const line = parsed(text)
        if (line && isValid(line)) yield line as T
        else if (text.trim()) this.damaged.add(name)
      }
    } catch {
      this.damaged.add(name)
    } finally {
      input.destroy()
    }
  }
}

function parsed(text: string): object | undefined {
  try {
    return JSON.parse(text.trim())
  } catch {
    return undefined
  }
}
