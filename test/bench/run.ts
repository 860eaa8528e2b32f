// Seconds for the first steps of the quickstart recipe, here and in TRL. With --full, accuracy against time too.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError, type Kernel, sum, withKernel } from '@rlvr/core'
import { compare } from '@rlvr/plugin-eval'
import { choice, count, modelFlags, text, toggle, type Values } from './harness/flags.js'
import type { BenchResult } from './harness/main.js'
import { mebibytes, say } from './harness/measure.js'
import { trlFlags } from './harness/trl.js'
import { curveOf, evaluationOf, overlap, ratioAtEqualAccuracy } from './run/accuracy.js'
import { Journal, type StepRecord } from './run/journal.js'
import { checkLikeness } from './run/likeness.js'
import { plot } from './run/plot.js'
import { quickstart, readRecipe } from './run/recipe.js'
import { savingsOf } from './run/savings.js'
import { type Course, startPeer, trainOurs } from './run/sides.js'

export const flags = {
  steps: count(20, 'steps that the ratio covers'),
  full: toggle('train to the end of the recipe, evaluate both sides and plot accuracy against time'),
  evalEvery: count(5, 'with --full, steps between evaluations'),
  sides: choice(['both', 'ours', 'peer', 'none'], 'which to train, while the rest is read from --out'),
  out: text(undefined, "where each side's results are saved (default: a new folder in runs/)"),
  ...modelFlags,
  ...trlFlags,
}

type Options = Values<typeof flags> & { out: string }
type Journals = Record<'ours' | 'peer', Journal>

async function train(kernel: Kernel, options: Options, journals: Journals): Promise<Course> {
  const recipe = await readRecipe(kernel, options)
  const { sides, full, evalEvery } = options
  if (options.steps > recipe.steps.length)
    throw new InputError(`The recipe has ${recipe.steps.length} steps. Lower --steps.`)
  const steps = full ? recipe.steps.length : options.steps
  const keepsAdapter = (step: number): boolean => step === steps || (full && step % evalEvery === 0)
  const course = { ...options, recipe, steps, keepsAdapter }

  const trains = { ours: sides === 'both' || sides === 'ours', peer: sides === 'both' || sides === 'peer' }
  for (const journal of Object.values(journals)) {
    const isReused = !trains[journal.side] && (sides === 'none' || journal.read().header)
    if (isReused) journal.checkReusable(recipe.settings, steps)
  }
  if (trains.peer && journals.peer.read().steps.length > 0) {
    throw new InputError(
      `${journals.peer.folder} holds TRL's run. Reuse it with --sides ours, or choose another --out.`,
    )
  }
  mkdirSync(options.out, { recursive: true })
  say(`Results are in ${options.out}`)
  const peer = trains.peer ? await startPeer(kernel, course, journals.peer, options) : undefined
  try {
    if (trains.ours) await trainOurs(course, journals.ours, peer)
    else for (let step = 1; peer && step <= steps; step++) await peer.step(step)
  } finally {
    await peer?.close()
  }
  return course
}

const secondsOf = (steps: StepRecord[]): number => sum(steps.map(({ seconds }) => seconds))

function summarize(journal: Journal, count: number): object | undefined {
  const { header, steps: all } = journal.read()
  const steps = all.slice(0, count)
  if (steps.length === 0) return undefined
  const replies = steps.flatMap(({ groups }) => groups.flatMap(({ replies }) => replies))
  return {
    ...header?.about,
    sample: sum(steps.map(({ sample }) => sample)),
    update: sum(steps.map(({ update }) => update)),
    cpuSeconds: sum(steps.map(({ cpuSeconds = 0 }) => cpuSeconds)) || undefined,
    replyTokens: sum(replies.map(({ tokens }) => tokens.length)),
    peakMiB: mebibytes(Math.max(...steps.map(({ peakBytes }) => peakBytes))),
  }
}

async function accuracies(course: Course, journals: Journals, out: string): Promise<object> {
  const plan = await quickstart(course)
  const base = await evaluationOf(plan, join(out, 'base.json'))
  const ours = await curveOf(plan, journals.ours, base, course.keepsAdapter)
  const peer = await curveOf(plan, journals.peer, base, course.keepsAdapter)
  const file = join(out, 'accuracy.svg')
  writeFileSync(file, plot({ rlvr: ours.points, TRL: peer.points }))
  const [ourLast, peerLast] = [ours.points.at(-1)!, peer.points.at(-1)!]
  const agree = overlap(ourLast, peerLast)
  if (!agree) {
    say('The final accuracies do not agree: their intervals do not overlap.')
    process.exitCode = 1
  }
  return {
    tasks: base.n,
    rlvr: ours.points,
    trl: peer.points,
    agree,
    pairedGainOverTrl: compare(peer.final, ours.final)?.strict,
    ratio: peerLast.seconds / ourLast.seconds,
    ratioAtEqualAccuracy: ratioAtEqualAccuracy(ours.points, peer.points),
    plot: file,
  }
}

export default async function run(values: Values<typeof flags>): Promise<BenchResult> {
  const out = resolve(values.out ?? join('runs', `bench-${new Date().toISOString().slice(0, 19).replace(/\D/g, '')}`))
  const journals = { ours: new Journal(out, 'ours'), peer: new Journal(out, 'peer') }
  const course = await withKernel(await quickstart(values), {}, (kernel) => train(kernel, { ...values, out }, journals))

  const [mine, theirs] = [journals.ours.read().steps, journals.peer.read().steps]
  const [ours = null, peer = null] = [mine, theirs].map((steps) => secondsOf(steps.slice(0, values.steps)) || null)
  const rollouts = (ours ? mine : theirs).slice(0, values.steps).map(({ groups }) => groups)
  const figures = {
    unit: `seconds for ${values.steps} steps`,
    out,
    model: values.model,
    threads: values.threads,
    rlvr: summarize(journals.ours, values.steps),
    trl: summarize(journals.peer, values.steps),
    savings: { sample: savingsOf(rollouts, 'sample'), update: savingsOf(rollouts, 'update') },
    ours,
    peer,
  }
  if (ours === null || peer === null) return { ...figures, ratio: null }
  return {
    ...figures,
    rewardsCompared: checkLikeness(mine.slice(0, course.steps), theirs),
    ratioWithoutFirstStep: secondsOf(theirs.slice(1, values.steps)) / secondsOf(mine.slice(1, values.steps)),
    full: values.full ? await accuracies(course, journals, out) : undefined,
    ratio: peer / ours,
  }
}
