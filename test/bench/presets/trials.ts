// Each row of the table: what is run, and what it should reach.
import { join } from 'node:path'
import { configure, type Entry, type Evaluation, mean } from '@rlvr/core'
import { compare, compareMeasures } from '@rlvr/plugin-eval'
import { percent, type Scores } from '@rlvr/run'
import { derivatives, intents, solutions, subjects } from './inputs.js'
import type { Lab, Trained } from './lab.js'
import type { Outcome, Row } from './table.js'

type Trial = (lab: Lab) => Outcome

const code = (name: string): string => `\`${name}\``

/** A run's row. Its gain is that of its last stage. */
function rowOf(name: string, { model, minutes, tests }: Trained, measure?: string): Row {
  const [before, start, end] = [tests[0]!, tests.at(-2)!, tests.at(-1)!]
  const by = measure ? compareMeasures(start, end)[measure]! : compare(start, end)!.strict
  const warm = start === before ? undefined : start
  return { name, model, minutes, measure, before, warm, end, gain: { over: warm ? 'warm-up' : 'start', by } }
}

function domainRow(name: string, { model, tests }: Trained, domain: string): Row {
  const only = ({ replies }: Evaluation) => ({ replies: replies.filter(({ task }) => task.domain === domain) })
  const [before, warm, end] = tests.map(({ domains }) => domains![domain]!)
  const by = compare(only(tests[1]!), only(tests[2]!))!.strict
  return { name: `${name}: ${domain}`, model, before, warm, end: end!, gain: { over: 'warm-up', by } }
}

const constantOf = ({ before, end }: Row): number => (end.constant ?? before?.constant)?.score ?? 0
const isClear = (row: Row): boolean => Number(row.end.metrics.strictLow) > constantOf(row)
const hasCollapsed = ({ favourite }: Scores): boolean => (favourite?.share ?? 0) >= 0.9

const asItComes =
  (preset: string): Trial =>
  (lab) => {
    const row = rowOf(code(preset), lab.train(preset, [preset]))
    const { before, warm, end, minutes, gain } = row
    const goals = {
      'gains 15 points': end.strict! - before!.strict! >= 0.15,
      'gains 15 lenient points': end.lenient! - before!.lenient! >= 0.15,
      'ends 15 points above the best constant': end.strict! - constantOf(row) >= 0.15,
      'takes at most 30 minutes': minutes! <= 30,
      ...(warm && { 'adds 5 points by RL': gain!.by.value >= 0.05 }),
    }
    return {
      rows: [row],
      goals: Object.fromEntries(Object.entries(goals).map(([goal, isMet]) => [`${row.name} ${goal}`, isMet])),
    }
  }

const ppo: Trial = (lab) => {
  const { rows, goals } = asItComes('ppo')(lab)
  const explained = lab.train('ppo', ['ppo']).steps.flatMap(({ explainedVariance }) => explainedVariance ?? [])
  // One step's figure rests on 16 tasks, and is noisy.
  const [early, late] = [explained.slice(0, 10), explained.slice(-10)].map((some) => mean(some as number[]))
  const note = `PPO's critic explains ${percent(early, 0)} of the returns' variance in its first 10 steps, and ${percent(late, 0)} in its last.`
  return { rows, note, goals: { ...goals, "PPO's critic gains 10 points of explained variance": late! > early! + 0.1 } }
}

const trainDomains = (lab: Lab): Trained =>
  lab.train('multi-domain', [
    'multi-domain',
    configure('medqa', { path: lab.publicFile('medqa/test.jsonl'), test: 0.3 }),
    configure('pubmedqa', { path: lab.publicFile('pubmedqa/pqal.jsonl'), test: 0.2 }),
  ])

const domains: Trial = (lab) => {
  const [name, run] = [code('multi-domain'), trainDomains(lab)]
  const rows = Object.keys(run.tests[0]!.domains!).map((domain) => domainRow(name, run, domain))
  const goals = {
    [`${name} ends clear of the best constant in four domains`]: rows.filter(isClear).length >= 4,
    [`${name} gives no domain a constant answer`]: !rows.some(({ end }) => hasCollapsed(end)),
  }
  return { rows: [rowOf(name, run), ...rows], goals }
}

const adapt: Trial = (lab) => {
  trainDomains(lab)
  const name = code('#adapt')
  const run = lab.train('adapt', [
    'multi-domain#adapt',
    configure('engine', { adapter: 'multi-domain/adapter' }),
    configure('data', { ...intents(lab) }),
    configure('mix', { domains: { data: 'intents' } }),
  ])
  const rows = Object.keys(run.tests[0]!.domains!).map((domain) => domainRow(name, run, domain))
  const added = { ...domainRow(name, run, 'intents'), minutes: run.minutes }
  return {
    rows: [added, ...rows.filter((row) => row.name !== added.name)],
    goals: { [`${name} ends clear of the best constant`]: isClear(added) },
  }
}

const nover: Trial = (lab) => {
  const formatOnly = configure('reward', { weights: { rank: 0, efficiency: 0 } })
  const pairs = [lab.settings.seed, lab.settings.seed + 1].map((seed, at) => {
    const ours = lab.train(`nover-${seed}`, ['nover'], seed)
    const control = lab.train(`control-${seed}`, ['nover', formatOnly], seed)
    const suffix = at > 0 ? ', on the next seed' : ''
    const by = compare(control.tests.at(-1)!, ours.tests.at(-1)!)!.strict
    const row = { ...rowOf(`${code('nover')}${suffix}`, ours), gain: { over: 'control', by } }
    return { rows: [row, rowOf(`Its format-only control`, control)], isAhead: by.low > 0 }
  })
  return {
    rows: pairs.flatMap(({ rows }) => rows),
    goals: { [`${code('nover')} beats its control on two seeds`]: pairs.every(({ isAhead }) => isAhead) },
  }
}

const sadSentences = (lab: Lab): Entry[] => [
  'nover#inverse',
  { id: 'data', use: '@rlvr/plugin-data', options: { path: subjects(lab), reference: false, test: 0.4 } },
  configure('template', { rubric: 'It is sad, and speaks of loss and loneliness.' }),
  configure('reward', { weights: { efficiency: 0 } }),
  configure('run', { steps: 20, prompts: 4, maxTokens: 56, temperature: 1 }),
  configure('loss', { kl: 0 }),
  configure('optimizer', { learningRate: 3e-4 }),
  configure('engine', { precision: 'int8' }),
]

const inverse: Trial = (lab) => {
  const run = lab.train('inverse', sadSentences(lab))
  return { rows: [rowOf(code('nover#inverse'), run, 'bareNll')], goals: {} }
}

const steering: Trial = (lab) => {
  const simile = { instruction: 'Make a comparison with the word "like".', phrases: ['like'] }
  const run = lab.train('steering', [...sadSentences(lab), configure('reward', { steering: { simile } })])
  return { rows: [rowOf('The same, steered', run, 'steering/simile')], goals: {} }
}

const judge: Trial = (lab) => {
  const config = ['judge', configure('data', { ...solutions(lab) }), configure('lessons', { read: 'last-line' })]
  const row = rowOf(code('judge'), lab.train('judge', config))
  return { rows: [row], goals: { [`${row.name} agrees on 70 of 100`]: row.end.strict! >= 0.7 } }
}

const generate: Trial = (lab) => {
  const run = lab.train('generate', [
    'r1-zero#base',
    '@rlvr/plugin-generate#direct',
    { id: 'exam', use: '@rlvr/plugin-data', options: derivatives(lab) },
    { id: 'data', use: '@rlvr/plugin-generate', options: { kinds: ['derivative'], heldOut: 'exam' } },
    configure('run', { steps: 70 }),
    configure('optimizer', { learningRate: 2e-4, warmup: 1, schedule: 'linear', floor: 0.2 }),
    configure('engine', { precision: 'int8' }),
  ])
  const row = rowOf('Generated tasks', run)
  return { rows: [row], goals: { 'generated tasks help': row.gain!.by.low! > 0 } }
}

const decoding: Trial = (lab) => {
  const { model } = lab.train('r1-zero', ['r1-zero'])
  const trained = ['r1-zero', configure('engine', { adapter: join('r1-zero', 'adapter') })]
  const rowFor = (name: string, file: string, plugins: Entry[]): Row => {
    const greedy = lab.evaluate(`${file}-greedy`, plugins)
    const adaptive = lab.evaluate(`${file}-adaptive`, [...plugins, '@rlvr/plugin-decoding'])
    return {
      name,
      model,
      before: greedy,
      end: adaptive,
      gain: { over: 'greedy', by: compare(greedy, adaptive)!.strict },
    }
  }
  const rows = [
    rowFor('Adaptive decoding, untrained', 'base', ['quickstart']),
    rowFor(`Adaptive decoding, after ${code('r1-zero')}`, 'trained', trained),
  ]
  return { rows, goals: {} }
}

export const TRIALS: Record<string, Trial> = {
  ...Object.fromEntries(['r1-zero', 'logic', 'code', 'tools', 'robot'].map((name) => [name, asItComes(name)])),
  ppo,
  'multi-domain': domains,
  adapt,
  nover,
  inverse,
  steering,
  judge,
  generate,
  decoding,
}
