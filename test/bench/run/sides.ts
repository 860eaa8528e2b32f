// Trains each side on the recipe, a step at a time.
import { join } from 'node:path'
import {
  definePlugin,
  type Episode,
  type Group,
  type Kernel,
  type Position,
  runPlan,
  type ScoredEpisode,
  type StepReport,
  type Task,
  withKernel,
} from '@rlvr/core'
import { ensurePython } from '../../../scripts/python.js'
import { now, ourPeakBytes, say } from '../harness/measure.js'
import { folderOf, furtherArguments, Trl, type TrlJob } from '../harness/trl.js'
import { type Journal, recordOf, type StepRecord } from './journal.js'
import { type Choices, quickstart, type Recipe, TRAINING_ONLY } from './recipe.js'

export interface Course extends Choices {
  recipe: Recipe
  /** The first this many steps of the recipe are made. */
  steps: number
  keepsAdapter(step: number): boolean
}

export interface PeerSide {
  pid?: number
  step(step: number): Promise<void>
  close(): Promise<void>
}

function note(journal: Journal, record: StepRecord): void {
  journal.add(record)
  const replies = record.groups.flatMap(({ replies }) => replies)
  const right = `${replies.filter(({ correct }) => correct).length} of ${replies.length} right`
  say(`${journal.side === 'ours' ? 'rlvr' : 'TRL '} step ${record.step}: ${record.seconds.toFixed(1)} s, ${right}`)
}

/** The whole loop is timed, with its run folder and checkpoints. `peer` takes its step before each of ours. */
export async function trainOurs(course: Course, journal: Journal, peer?: PeerSide): Promise<void> {
  journal.begin(course.recipe.settings, { set: course.set })
  const stopwatch = definePlugin({
    name: 'stopwatch',
    kernel: '^1.0.0',
    requires: ['model', 'learner'],
    setup(ctx) {
      const learner = ctx.get('learner')
      let began = 0
      let report: StepReport
      async function startStep(step: number): Promise<void> {
        await peer?.step(step)
        began = now()
      }
      ctx.on('stageStart', () => startStep(1))
      ctx.on('stop', (ended) => {
        report = ended
        return ended.step === course.steps ? 'the benchmark has its steps' : undefined
      })
      ctx.on('commit', async ({ last }, { step }) => {
        const seconds = now() - began
        const { sample = 0, update = 0 } = report.seconds
        const peakBytes = await ourPeakBytes(learner, [peer?.pid])
        if (course.keepsAdapter(step))
          await ctx.get('model').writeAdapter(journal.adapter(step), await learner.getAdapter())
        const learningRate = Number(report.metrics.learningRate)
        note(journal, { step, seconds, sample, update, learningRate, peakBytes, groups: report.groups.map(recordOf) })
        if (!last) await startStep(step + 1)
      })
    },
  })
  const out = join(journal.folder, 'run')
  // A plan with an inline plugin has no source, from which verifier workers would start.
  const { source } = await quickstart(course, { out, extra: [TRAINING_ONLY] })
  await runPlan({ ...(await quickstart(course, { out, extra: [TRAINING_ONLY, stopwatch] })), source })
}

/** Scores TRL's replies with the recipe's own grader and reward. */
async function score(kernel: Kernel, task: Task, replies: number[][], at: Position): Promise<Group<ScoredEpisode>> {
  const { tokenizer } = await kernel.get('model')
  const grader = await kernel.get('grader')
  const { promptIds, prefill = '' } = await (await kernel.get('environment')).reset(task, { seed: 0 })
  const grading = replies.map(async (tokens, index) => {
    const hasEnded = tokenizer.stopIds.includes(tokens.at(-1)!)
    const episode: Episode = {
      taskId: task.id,
      index,
      promptIds,
      tokens,
      spans: [{ start: 0, end: tokens.length, version: at.version }],
      text: prefill + tokenizer.decode(hasEnded ? tokens.slice(0, -1) : tokens),
      ...(prefill && { prefill }),
      logprobs: tokens.map(() => 0),
      entropies: tokens.map(() => 0),
      stop: hasEnded ? 'end' : 'length',
    }
    return { ...episode, ...(await grader.grade(task, episode)) }
  })
  const episodes = await Promise.all(grading)
  const rewards = await (await kernel.get('reward')).score({ task, episodes }, at)
  return { task, episodes: episodes.map((episode, index) => ({ ...episode, reward: rewards[index] ?? null })) }
}

/** TRL starts from the adapter that our side starts from. */
async function writeFirstAdapter(course: Course, folder: string): Promise<void> {
  await withKernel(await quickstart(course), {}, async (kernel) => {
    const adapter = await (await kernel.get('learner')).getAdapter()
    await (await kernel.get('model')).writeAdapter(folder, adapter)
  })
}

export async function startPeer(
  kernel: Kernel,
  course: Course,
  journal: Journal,
  flags: { out: string; microBatch?: number; trl: string[] },
): Promise<PeerSide> {
  const { recipe } = course
  const further = furtherArguments(flags.trl)
  const python = ensurePython()
  const model = await kernel.get('model')
  const lora = join(flags.out, 'first-adapter')
  await writeFirstAdapter(course, lora)
  const job: TrlJob = {
    folder: await folderOf(model),
    prompts: recipe.steps.slice(0, course.steps).map(({ prompts }) => prompts),
    stopIds: model.tokenizer.stopIds,
    groupSize: kernel.stage.settings.groupSize,
    lora,
    device: 'cpu',
    dtype: 'float32',
    threads: course.threads,
    generation: 'generate',
    config: { ...recipe.config, ...further },
  }
  const found = flags.microBatch ? { microBatch: flags.microBatch } : await new Trl(python, job.threads).search(job)
  const trl = await new Trl(python, job.threads).load(job, found.microBatch)
  try {
    journal.begin(recipe.settings, { ...trl.about.versions, ...found, ...further })
  } catch (error) {
    await trl.close()
    throw error
  }

  async function step(step: number): Promise<void> {
    const { tasks, optimizer } = recipe.steps[step - 1]!
    const position = { stage: 0, step: step - 1, stageStep: step - 1, version: step - 1 }
    const groups: StepRecord['groups'] = []
    const figures = await trl.step({
      learningRate: optimizer.learningRate,
      saveTo: course.keepsAdapter(step) ? journal.adapter(step) : undefined,
      async reward(replies) {
        for (const [at, task] of tasks.entries())
          groups.push(recordOf(await score(kernel, task, replies[at]!, position)))
        return groups.map((group) => group.replies.map(({ reward }) => reward))
      },
    })
    note(journal, { step, ...figures, groups })
  }
  return { pid: trl.pid, step, close: () => trl.close() }
}
