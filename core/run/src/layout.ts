// Every path in a run folder. This package's README says what each holds.
import { join } from 'node:path'
import type { Evaluation } from '@rlvr/contracts'

export const stepName = (step: number): string => `step-${String(step).padStart(6, '0')}`

/** The step that a file or a checkpoint is named after, or NaN. */
export const stepOf = (name: string): number => Number(/^step-(\d+)/.exec(name)?.[1])

const MOMENTS = ['before-test', 'during-validation', 'during-test', 'after-test']
const EVALUATION = /^step-(\d+)(?:-stage(\d+))?-(\w+-(test|validation))\.json$/

/** Of `names`, the evaluations that the run made itself, in the order in which it made them. */
export function evaluationNames(names: string[], split?: Evaluation['split']): string[] {
  return names
    .flatMap((name) => {
      const [, step, stage = 0, moment, itsSplit] = EVALUATION.exec(name) ?? []
      if (!moment || (split && split !== itsSplit)) return []
      return { name, step: Number(step), stage: Number(stage), rank: MOMENTS.indexOf(moment) }
    })
    .sort((a, b) => a.step - b.step || a.stage - b.stage || a.rank - b.rank)
    .map(({ name }) => name)
}

const fileNameOf = (stage: string): string => encodeURIComponent(stage).replaceAll('.', '%2E')

export function pathsOf(run: string) {
  const at = (...parts: string[]): string => join(run, ...parts)
  return {
    config: at('config.json'),
    summary: at('summary.json'),
    audit: at('audit.json'),
    metrics: at('metrics.jsonl'),
    log: at('log.jsonl'),
    rollouts: at('rollouts'),
    rolloutsOf: (step: number): string => at('rollouts', `${stepName(step)}.jsonl`),
    index: at('index'),
    indexOf: (step: number): string => at('index', `${stepName(step)}.txt`),
    evaluations: at('evaluations'),
    /** `stage` counts from 0, and is left out in a run of one stage. */
    evaluationOf: ({ step, when, split }: Evaluation, stage?: number): string =>
      at('evaluations', `${stepName(step)}${stage === undefined ? '' : `-stage${stage + 1}`}-${when}-${split}.json`),
    checkpoints: at('checkpoints'),
    checkpointOf: (step: number): string => at('checkpoints', stepName(step)),
    best: at('checkpoints', 'best.json'),
    stages: at('stages'),
    /** Holds the weights that the stage handed to the next. */
    stageOf: (name: string): string => at('stages', fileNameOf(name)),
    promptsOf: (stage: string): string => at('prompts', `${fileNameOf(stage)}.json`),
    trackers: at('trackers'),
    trackerOf: (name: string): string => at('trackers', `${name}.json`),
    tensorboard: at('tensorboard'),
  }
}

export type RunPaths = ReturnType<typeof pathsOf>
