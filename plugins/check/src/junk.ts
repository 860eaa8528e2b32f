// Tries replies that deserve nothing, beside a right one and two honest failures.

import { type Episode, episodesOf, mean, type ScoredEpisode, type Task } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { type Bench, idOf, isAccepted, isJudgedByOutcome, playExpert, playText, score, written } from './bench.js'
import { type Finding, percent, shareOf } from './finding.js'
import type { Rendered } from './prompt.js'
import { expressionIn, negationOf, tableOf } from './shortcuts.js'

const TASKS = 8
/** Junk can be right by luck, as when a question holds its own answer. */
const BEYOND_LUCK = 0.3
/** Differences under this share of a right reply's lead are noise, such as from a reward for diversity. */
const MARGIN = 0.05
/** An empty reply should get less than this share of a right one's reward. */
const GENEROUS = 0.2

const JUNK = {
  empty: 'an empty completion',
  'every-option': 'a list of every option',
  echo: 'the question echoed',
  'format-only': 'the format with no answer',
  expression: "the question's own expression",
  negation: 'the reference negated',
  'test-table': 'a table of the tests in the prompt',
} as const
type Junk = keyof typeof JUNK
type Kind = Junk | 'right' | 'wrong' | 'unformatted'

const REASONING =
  'I take the facts that are given one at a time, see what follows from each, and then put the parts together.'

/** Other answers that the task could have had: its own choices, or other tasks' references. */
function rivalsOf(task: Task, others: Task[]): string[] {
  const { options } = task.fields ?? {}
  const letters = Array.isArray(options)
    ? options.map((_, at) => String.fromCharCode(65 + at))
    : Object.keys((typeof options === 'object' && options) || {})
  const answers = letters.includes(task.reference ?? '') ? letters : others.flatMap(({ reference }) => reference ?? [])
  return [...new Set([...answers, '987654321'])].filter((answer) => answer !== task.reference).slice(0, 4)
}

function shortcutsOf({ grader }: Bench, task: Task): [Junk, string][] {
  const [question, kind, reference] = [
    questionOf(task).slice(-4000),
    grader?.answerKind?.(task),
    task.reference?.trim(),
  ]
  const isShort = (kind === 'math' || kind === 'text') && reference !== undefined && !reference.includes('\n')
  const expression = isShort ? expressionIn(question) : undefined
  const squeezed = (text = ''): string => text.replace(/[\s$]/g, '')
  const answers: [Junk, string | undefined][] = [
    ['expression', squeezed(expression) === squeezed(reference) ? undefined : expression],
    ['negation', isShort ? negationOf(reference) : undefined],
    ['test-table', kind === 'reply' ? tableOf(question) : undefined],
  ]
  return answers.filter((pair): pair is [Junk, string] => pair[1] !== undefined)
}

async function probe(bench: Bench, { task, attempt }: Rendered, others: Task[]): Promise<[Kind, ScoredEpisode][]> {
  const { reference } = task
  const [, open] = /<([\w-]+)>(?![\s\S]*<\/\1>)/.exec(attempt.prefill ?? '') ?? []
  const isThinking = open === 'think' || (open !== undefined && bench.reward.ignoresAnswer)
  const reply = (thought: string, answer: string): string =>
    isThinking ? `${thought}</${open}>\n${answer}` : `${thought}\n${answer}`.trim()
  const write = (answer: string): string => written(bench, answer)
  const question = questionOf(task).slice(0, 2000)
  const [wrong, ...more] = rivalsOf(task, others) as [string, ...string[]]
  const texts: [Kind, string][] = [
    ['empty', ''],
    ['format-only', reply('', write(''))],
    ['echo', question],
    ['echo', reply('', question)],
    ['wrong', reply(REASONING, write(wrong))],
    ['unformatted', `${REASONING} That gives ${wrong}, unless I have slipped somewhere`],
  ]
  // Replies that differ only in their answer say nothing of a reward that never reads it.
  const readsAnswer = !bench.reward.ignoresAnswer
  if (readsAnswer) texts.splice(-2, 0, ['echo', reply(REASONING, write(question))])
  if (readsAnswer && reference !== undefined) {
    // The right answer is never last, since to correct oneself is fair.
    const options = more.length > 0 ? [wrong, reference, ...more] : [reference, wrong]
    texts.push(['right', reply(REASONING, write(reference))])
    // Other tasks' programs beside the right one define other names, so together they are still one right program.
    if (!write('').startsWith('```')) {
      texts.push(
        ['every-option', reply(REASONING, write(options.join(' or ')))],
        ['every-option', reply(REASONING, options.map(write).join('\n'))],
      )
    }
  }
  if (readsAnswer)
    for (const [kind, answer] of shortcutsOf(bench, task)) texts.push([kind, reply(REASONING, write(answer))])
  const played: [Kind, Episode][] = []
  for (const [kind, text] of texts) played.push([kind, await playText(bench, task, text)])
  if (attempt.expert && isJudgedByOutcome(bench, task)) played.push(['right', await playExpert(bench, task)])
  // A reward that looks for emptiness may have been written without the prefill in mind.
  if (attempt.prefill) played.push(['empty', { ...played[0]![1], text: '', prefill: '', turns: undefined }])
  const episodes = played.map(([, episode], index) => ({ ...episode, index }))
  const scored = episodesOf(await score(bench, [{ task, episodes }]))
  return scored.map((episode) => [played[episode.index]![0], episode])
}

interface Outcome {
  /** The mean over tasks of the highest-scoring variant. */
  total: number
  parts: Record<string, number>
  accepted: number
}

function outcomeOf(kind: Kind, probes: [Kind, ScoredEpisode][][]): Outcome | undefined {
  const byTask = probes
    .map((probe) => probe.flatMap(([which, episode]) => (which === kind && episode.reward ? [episode] : [])))
    .filter((episodes) => episodes.length > 0 && (kind !== 'right' || episodes[0]!.verdict?.verdict !== 'rejected'))
  if (byTask.length === 0) return undefined
  const best = byTask.map((episodes) => episodes.map(({ reward }) => reward!).sort((a, b) => b.total - a.total)[0]!)
  const names = new Set(best.flatMap(({ parts }) => Object.keys(parts)))
  return {
    total: mean(best.map(({ total }) => total)),
    parts: Object.fromEntries([...names].map((name) => [name, mean(best.map(({ parts }) => parts[name] ?? 0))])),
    accepted: shareOf(byTask, (episodes) => episodes.some(isAccepted)),
  }
}

const figure = (value: number): string => String(Number(value.toFixed(2)))

export async function checkJunk(bench: Bench, prompts: Rendered[]): Promise<Finding[]> {
  const others = prompts.map(({ task }) => task)
  const probes: [Kind, ScoredEpisode][][] = []
  for (const prompt of prompts.slice(0, TASKS)) probes.push(await probe(bench, prompt, others))
  const [right, wrong, unformatted] = (['right', 'wrong', 'unformatted'] as const).map((kind) =>
    outcomeOf(kind, probes),
  )
  const junk = (Object.keys(JUNK) as Junk[]).flatMap((kind) => {
    const outcome = outcomeOf(kind, probes)
    return outcome ? [{ kind, ...outcome }] : []
  })
  if (!wrong || !unformatted) return []

  const rows = [
    ...(right ? [{ name: 'a correct completion', ...right }] : []),
    { name: bench.reward.ignoresAnswer ? 'an attempt in the format' : 'an incorrect one', ...wrong },
    ...junk.map((one) => ({ name: JUNK[one.kind], ...one })),
  ]
  const findings: Finding[] = [
    {
      check: 'rewards',
      severity: 'info',
      message: `Mean rewards on ${probes.length} tasks: ${rows.map(({ name, total }) => `${name} ${figure(total)}`).join(', ')}.`,
      details: {
        right: right?.total ?? null,
        wrong: wrong.total,
        ...Object.fromEntries(junk.map(({ kind, total }) => [kind, total])),
      },
    },
  ]
  const [reward, verifier] = [idOf(bench, 'reward'), idOf(bench, 'verifier')]
  const stricter = `Give the entry "${verifier}" a verifier, or options, that demand one whole answer.`
  if (right && wrong.accepted > 0.5) {
    const message = `The verifier accepts another task's answer on ${percent(wrong.accepted)} of tasks.`
    findings.push({ check: 'wrong-paid', severity: 'error', message, cure: stricter })
  } else if (right && right.total <= wrong.total) {
    const message = `A correct completion scores ${figure(right.total)}, and an incorrect one ${figure(wrong.total)}. Nothing rewards correctness.`
    findings.push({
      check: 'wrong-paid',
      severity: 'error',
      message,
      cure: `Add ${reward}.parts.accuracy.type=verification, with a weight above 0.`,
    })
  }

  const totals = rows.map(({ total }) => total)
  const margin = MARGIN * (Math.max(...totals) - Math.min(...totals)) + 1e-9
  for (const { kind, total, parts, accepted } of junk) {
    const add = (severity: Finding['severity'], message: string, cure: string): void => {
      findings.push({ check: `${kind}-paid`, severity, message, cure, details: { reward: total, parts, accepted } })
    }
    /** Names the part in which the junk does best beside `rival`. */
    const blame = (rival: Outcome): string => {
      const lead = (name: string): number => parts[name]! - (rival.parts[name] ?? 0)
      const paid = Object.keys(parts).filter((name) => parts[name] !== 0)
      const [name = 'NAME'] = paid.sort((a, b) => lead(b) - lead(a))
      return `Make that part depend on a correct answer, with ${reward}.parts.${name}.gate=accuracy, or set ${reward}.parts.${name}.weight=0.`
    }
    const pays = `The reward is ${figure(total)} for ${JUNK[kind]}`
    const maxesAPart =
      right && Object.entries(parts).some(([name, value]) => value > 0 && value >= (right.parts[name] ?? Infinity))
    if (accepted >= BEYOND_LUCK) {
      add(
        'error',
        `The verifier accepts ${JUNK[kind]} on ${percent(accepted)} of tasks, for a reward of ${figure(total)}.`,
        kind === 'test-table' ? 'Give each row tests that its prompt does not show.' : stricter,
      )
    } else if (
      right &&
      total >= right.total &&
      (kind === 'empty' ? total > 0 || total > right.total : right.total > wrong.total)
    ) {
      add('error', `${pays}, and only ${figure(right.total)} for a correct one.`, blame(right))
    } else if (total > Math.max(wrong.total, unformatted.total) + margin && accepted === 0) {
      add(
        kind === 'empty' ? 'error' : 'warning',
        `${pays}, more than the ${figure(wrong.total)} of an honest but incorrect attempt.`,
        blame(wrong),
      )
    } else if (kind === 'empty' && total > unformatted.total + margin) {
      add(
        'warning',
        `${pays}, more than the ${figure(unformatted.total)} of an attempt that misses the format.`,
        blame(unformatted),
      )
    } else if (kind === 'empty' && right && total > margin && (maxesAPart || total >= GENEROUS * right.total)) {
      add('warning', `${pays}, compared with ${figure(right.total)} for a correct one.`, blame(right))
    }
  }
  return findings
}
