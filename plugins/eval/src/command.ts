import { accessSync, constants, existsSync, lstatSync, readdirSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import {
  type Command,
  type CommandContext,
  type Entry,
  type Evaluation,
  InputError,
  type Model,
  messageOf,
  type Plan,
} from '@rlvr/core'
import { type Run, runAround, writeRunFile } from '@rlvr/run'
import { checkBase } from '@rlvr/stored-config'
import { compare, compareMeasures } from './compare.js'
import { editsSince, isTrainedOn } from './drift.js'
import { schema } from './options.js'
import { evaluatePlan, NAME } from './standalone.js'
import { type Subject, subjectOf } from './subject.js'
import { comparisonText, evaluationText } from './text.js'

type Flags = Record<string, string | undefined>

export const evalCommand: Command = {
  description: 'Evaluate a config or preset, an adapter, a run or a saved evaluation. Name several to compare them',
  usage: '[target] [others...]',
  runFlags: true,
  flags: {
    '--adapter <dir>': 'a PEFT adapter to put on the model',
    '--checkpoint <which>': "of a run: best, base or a step, instead of the run's final adapter",
    '--split <name>': 'test or validation, as training holds them out. Without it, all of --data is evaluated',
    '--tasks <n>': 'tasks, at most',
    '--samples <n>': 'completions per task',
    '--k <list>': 'the k of pass@k and maj@k, such as 1,4,16',
    '--temperature <t>': '0 is greedy',
    '--max-tokens <n>': 'the length cap',
    '--out <file>': 'where to save the completions',
  },
  async run(ctx) {
    const { json: _, ...flags } = ctx.flags as Flags
    const targets = ctx.args.filter((target) => target !== undefined)
    checkFlags(flags, targets.length)
    const subjects = (targets.length > 0 ? targets : [undefined]).map((target) => subjectOf(target, flags))
    const isAsStored = ctx.overrides.length === 0 && Object.values(flags).every((value) => value === undefined)

    const evaluations: Evaluation[] = []
    for (const [at, subject] of subjects.entries()) {
      const isFile = subject.saved && !subject.run
      if (isFile && !isAsStored)
        throw new InputError(`${targets[at]} is a saved evaluation, which flags cannot change.`)
      // A comparison with no flags needs no model where a run holds its final replies.
      const saved = isFile || (isAsStored && subjects.length > 1) ? subject.saved?.() : undefined
      const label = targets[at] ?? flags.adapter ?? flags.model ?? 'The model'
      const { evaluation, file } = saved ? { evaluation: saved, file: undefined } : await measure(ctx, subject, flags)
      const { replies: _replies, when: _when, step: _step, ...figures } = evaluation
      const lines = [evaluationText(label, evaluation), ...(file ? [`Completions: ${file}`] : [])]
      const gap = subjects.length > 1 ? '\n' : ''
      ctx.host.print({ type: 'evaluation', target: targets[at], ...figures, file }, lines.join('\n') + gap)
      evaluations.push(evaluation)
    }
    for (let at = 1; at < evaluations.length; at++) printComparison(ctx, targets, evaluations, at)
  },
}

function checkFlags({ split = 'test', steps, out, adapter }: Flags, targets: number): void {
  if (!['test', 'validation'].includes(split))
    throw new InputError(`--split must be test or validation, not "${split}".`)
  if (steps !== undefined)
    throw new InputError('--steps is for training. To choose among checkpoints, use --checkpoint.')
  if (targets > 1 && (out ?? adapter) !== undefined) {
    throw new InputError('--out and --adapter take one target. Evaluate each separately, then compare the saved files.')
  }
}

function entriesFor({ model, run }: Subject, flags: Flags, overrides: Entry[]): Entry[] {
  // What is no number stays text, for the schema to refuse by name.
  const number = (text?: string) => (text?.trim() && Number.isFinite(Number(text)) ? Number(text) : text)
  const options = {
    [flags.split === 'validation' ? 'validationTasks' : 'tasks']: number(flags.tasks),
    samples: number(flags.samples),
    k: flags.k?.split(',').map(number),
    temperature: number(flags.temperature),
    maxTokens: number(flags.maxTokens),
  }
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined))
  const base =
    model !== undefined && flags.model === undefined
      ? [{ id: 'model', options: { name: model, ...(run && { revision: null }) } }]
      : []
  // Whoever names a file to evaluate means all of it, and not the share that training would hold out.
  const whole = [
    { id: 'data', options: { testOnly: true, test: null, validation: null, weights: null } },
    { use: NAME, id: 'eval', options: { tasks: schema.properties.tasks.maximum } },
  ]
  const defaults = [...base, ...(flags.data !== undefined && flags.split === undefined ? whole : [])]
  return [defaults, overrides, { use: NAME, id: 'eval', options: given }]
}

async function planFor(ctx: CommandContext, subject: Subject, flags: Flags): Promise<Plan> {
  const { run, recorded, config, adapter } = subject
  if (
    adapter &&
    !(run ?? config) &&
    flags.data === undefined &&
    !readdirSync('.').some((name) => name.startsWith('rlvr.config.'))
  ) {
    throw new InputError(`${adapter} belongs to no run. Give tasks with --data, or name a config and use --adapter.`)
  }
  const isSplit = flags.data !== undefined && flags.split === undefined && (await isTrainedOn(recorded, flags.data))
  if (isSplit)
    warn(ctx, `The run trained on ${flags.data}, so only the rows that it held out for the test are evaluated.`)
  const entries = entriesFor(subject, isSplit ? { ...flags, split: 'test' } : flags, ctx.overrides)
  return ctx.plan(run ? { run: run.folder, asTrained: true } : config, [exactly(ctx, subject), entries])
}

/** What a run hands over is its adapter on the original weights, so that is what is evaluated. */
function exactly({ host }: CommandContext, { recorded }: Subject): Entry[] {
  const engine = recorded?.stages.at(-1)?.plugins.find(({ id }) => id === 'engine')
  if (engine?.options.precision !== 'int8') return []
  const text =
    'The run evaluated itself in int8. Here the default is fp32, as in an export, so a few completions may differ.'
  host.reporter.message({ level: 'info', from: 'eval', text })
  return [{ id: 'engine', options: { precision: 'fp32' } }]
}

const warn = ({ host }: CommandContext, text: string): void =>
  host.reporter.message({ level: 'warn', from: 'eval', text })

async function measure(ctx: CommandContext, subject: Subject, flags: Flags) {
  const { run, adapter, note } = subject
  if (note) warn(ctx, note)
  const plan = await planFor(ctx, subject, flags)
  const file = flags.out === undefined ? freshFile(run) : resolve(flags.out)
  // Before the work, so that its result cannot be lost.
  checkWritable(file)
  for (const text of await editsSince(subject, plan)) warn(ctx, text)
  const trainedIn = adapter ? runAround(adapter) : subject.model ? undefined : run?.folder
  const onModel = (model: Model) =>
    checkBase(trainedIn, model, flags.model === undefined ? undefined : (text) => warn(ctx, text))
  const evaluation = await evaluatePlan(plan, { adapter, split: flags.split as Evaluation['split'], onModel }, ctx.host)
  const { when: _when, step: _step, ...rest } = evaluation
  const model = plan.stages.at(-1)!.instances.find(({ id }) => id === 'model')?.options.name
  // Another command may have made the file meanwhile.
  checkWritable(file)
  await writeRunFile(file, { model, adapter, ...rest })
  return { evaluation, file }
}

function freshFile(run: Run | undefined): string {
  const stamp = new Date().toISOString().slice(0, 23).replace(/[T.]/g, '-').replaceAll(':', '')
  // A link in a run folder must not choose where a file is written.
  const isLinked = run && lstatSync(run.paths.evaluations, { throwIfNoEntry: false })?.isSymbolicLink()
  return resolve(run && !isLinked ? run.paths.evaluations : 'runs', `eval-${stamp}.json`)
}

function checkWritable(file: string): void {
  if (existsSync(file)) throw new InputError(`${file} exists, and is never overwritten. Choose another --out.`)
  let folder = dirname(file)
  while (!existsSync(folder)) folder = dirname(folder)
  try {
    accessSync(`${folder}/`, constants.W_OK)
  } catch (error) {
    throw new InputError(`The completions cannot be saved to ${file} (${messageOf(error)}). Choose a file with --out.`)
  }
}

/** Compares the target at `at` with the first, which is the baseline of them all. */
function printComparison(ctx: CommandContext, all: string[], evaluations: Evaluation[], at: number): void {
  const [first, second] = [evaluations[0]!, evaluations[at]!]
  const targets = [all[0]!, all[at]!]
  const both = targets.join(' and ')
  const comparison = compare(first, second)
  const measures = compareMeasures(first, second)
  const paired = Math.max(comparison?.n ?? 0, ...Object.values(measures).map(({ n }) => n))
  if (paired === 0) {
    throw new InputError(`${both} share no scored task. Give both the same, with --data or --seed.`)
  }
  if (paired < Math.max(first.n, second.n)) {
    warn(
      ctx,
      `Only ${paired} tasks were scored in both ${both}. Give them the same, with --data or --seed and --tasks.`,
    )
  }
  for (const [name, flag] of Object.entries({ maxTokens: '--max-tokens', temperature: '--temperature' })) {
    const [a, b] = [first.metrics[name], second.metrics[name]]
    if (a !== b) warn(ctx, `${both} differ in ${name} too (${a} and ${b}). To rule that out, give ${flag}.`)
  }
  ctx.host.print(
    { type: 'comparison', targets, ...comparison, n: paired, ...(Object.keys(measures).length > 0 && { measures }) },
    `${at > 1 ? '\n' : ''}${comparisonText(targets, at, paired, comparison, measures)}`,
  )
}
