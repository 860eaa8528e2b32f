// Gives each task its own reference as the reply. One that fails then gives every reply the same reward.

import { type Task, textEpisode } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { gradeAnswer, isUnavailable, problemOf } from '@rlvr/grading'
import { parseObject, passes, providersOf, takesNumbers, type Verifying } from '@rlvr/signal'
import { type Bench, idOf, ifSettable, isAccepted } from './bench.js'
import { brief, count, type Finding, percent } from './finding.js'
import { orRecipe } from './fixes.js'

const BATCH = 128
/** How many tasks are checked: of files with a quick verifier, with one that runs programs or a judge, and otherwise. */
const LIMITS = { quick: 20_000, slow: 64, other: 256 }
const MAX_HELD_OUT = 1000
const JSON_TASKS = 16
const MAX_SHOWN = 5
const SERIOUS_SHARE = 0.05

/** These equal themselves, but no reply will ever equal them. */
const PLACEHOLDER =
  /^\s*(n\/a|nan|null|tbd|todo|\?+|-+|\.{3}|\[object Object\]|see (the )?(above|below|solution|answer|figure|proof)\b.*)\s*$/i

/** Why the task cannot be graded, if so. `isDown` lays it to the verifier, and not to the row. */
async function faultOf(bench: Bench & Verifying, task: Task): Promise<{ fault: string; isDown?: boolean } | undefined> {
  const { reference } = task
  const { verdict } = await gradeAnswer(bench, task, reference ?? '0')
  if (verdict === null) return undefined
  if (verdict.verdict === 'unscorable') return { fault: problemOf(verdict), isDown: isUnavailable(verdict) }
  if (reference === undefined || bench.verifier?.showsAnswer?.(task) === false) return undefined
  if (PLACEHOLDER.test(reference)) return { fault: 'a placeholder' }
  // A reference may also be a whole worked solution, or the description of a puzzle.
  if (verdict.verdict === 'accepted' || /^\s*\{\s*"/.test(reference)) return undefined
  const asReply = await bench.grader.grade(task, textEpisode(task, reference), { lenient: true })
  const isWorked = isAccepted(asReply) && (await passes(bench, task, asReply.answer!))
  return isWorked ? undefined : { fault: `rejected as its own answer: ${verdict.reason}` }
}

/** It goes by the kind of work and not by the clock, so that a busy machine checks the same tasks. */
function limitFor({ kernel, verifier }: Bench & Verifying): number {
  if (verifier?.ownDeadline) return LIMITS.slow
  const isFromFiles = providersOf(kernel, 'dataset').some(({ options }) => options.path !== undefined)
  return verifier?.bounded && isFromFiles ? LIMITS.quick : LIMITS.other
}

/** `first` are the tasks drawn already. It draws on until nothing new comes, or up to `effort` times its limit. */
export async function checkReferences(
  bench: Bench,
  first: Task[],
  effort: number,
  seconds: number,
): Promise<Finding[]> {
  const { kernel, grader } = bench
  if (!grader || (await grader.grade(first[0]!, textEpisode(first[0]!, ''))).verdict === null) return []
  // The verifier stays unknown where there are several to choose from.
  const verifying = { ...bench, grader, verifier: await kernel.find('verifier').catch(() => undefined) }
  const readable = await checkReadable(verifying, first, Math.max(1, effort) * limitFor(verifying), seconds)
  return [readable, ...(await checkJson(verifying, first))]
}

async function checkReadable(
  bench: Bench & Verifying,
  first: Task[],
  limit: number,
  seconds: number,
): Promise<Finding> {
  const deadline = performance.now() + 1000 * seconds
  const seen = new Set<string>()
  const faults: { task: Task; fault: string; isDown?: boolean }[] = []
  let isComplete = true

  /** False if the tasks hold nothing new, or if a limit was reached. */
  async function inspect(tasks: Task[]): Promise<boolean> {
    const fresh = [...new Map(tasks.map((task) => [task.id, task])).values()].filter(({ id }) => !seen.has(id))
    // A few at a time, so that a slow verifier cannot overrun the deadline by much.
    for (let start = 0; start < fresh.length; start += 16) {
      bench.kernel.host.signal.throwIfAborted()
      isComplete &&= seen.size === 0 || (performance.now() < deadline && seen.size < limit)
      if (!isComplete) return false
      const some = fresh.slice(start, start + 16)
      const found = await Promise.all(some.map((task) => faultOf(bench, task)))
      for (const [at, task] of some.entries()) {
        seen.add(task.id)
        if (found[at]) faults.push({ task, ...found[at] })
      }
    }
    return fresh.length > 0
  }
  await inspect(first)
  for (const split of ['test', 'validation'] as const) {
    const tasks = isComplete ? await bench.dataset.heldOut(split, MAX_HELD_OUT) : []
    await inspect(tasks)
  }
  while (isComplete && (await inspect(await bench.dataset.take(BATCH))));

  const details = { checked: seen.size, unreadable: faults.length, complete: isComplete }
  const scope = isComplete
    ? ''
    : ` There are more, which a higher ${seen.size < limit ? '--seconds' : '--tokens'} would reach.`
  if (faults.length === 0) {
    const message = `All ${count(seen.size, 'task')} checked can be graded.${scope}`
    return { check: 'references', severity: 'info', message, details }
  }
  const examples = faults.slice(0, MAX_SHOWN).map(({ task, fault }) => {
    const reference = task.reference === undefined ? 'no reference' : brief(task.reference)
    return `\n  ${reference} (${fault}), for ${brief(questionOf(task))}`
  })
  const share = faults.length / seen.size
  const rowsFix =
    `Fix those rows, ${ifSettable(bench, 'dataset', 'reference', (name) => `point ${name} at the column with the bare answer, `)}` +
    `or give the entry "${idOf(bench, 'verifier')}" a verifier for such answers.${share >= SERIOUS_SHARE ? orRecipe(bench, 'chooses the verifier') : ''}`
  return {
    check: 'unreadable-references',
    severity: share >= SERIOUS_SHARE ? 'error' : 'warning',
    message: `The verifier cannot read the reference of ${faults.length.toLocaleString('en')} of ${count(seen.size, 'task')} (${percent(share)}), so they give no learning signal.${scope}${examples.join('')}`,
    cure: faults.every(({ isDown }) => isDown) ? 'The verifier cannot run. Install or start what it names.' : rowsFix,
    details: { ...details, tasks: faults.slice(0, 1000).map(({ task }) => task.id) },
  }
}

/** The same JSON object with its keys in reverse, if the reference is one with several. */
function reordered({ reference }: Task): string | undefined {
  const entries = Object.entries(parseObject(reference) ?? {})
  return entries.length > 1 ? JSON.stringify(Object.fromEntries(entries.reverse())) : undefined
}

/** A verifier that compares text passes JSON only letter for letter, and a math verifier often not even so. */
async function checkJson(bench: Bench & Verifying, tasks: Task[]): Promise<Finding[]> {
  const isMath = bench.verifier?.answerKind === 'math'
  let example: Task | undefined
  for (const task of tasks.filter(reordered).slice(0, JSON_TASKS)) {
    if (await passes(bench, task, reordered(task)!)) return []
    // A verifier that takes the JSON as a puzzle accepts neither of these.
    if (!example && (await (isMath ? takesNumbers(bench, task) : passes(bench, task, task.reference!)))) example = task
  }
  if (!example) return []
  return [
    {
      check: 'json-as-text',
      severity: isMath ? 'error' : 'warning',
      message: `The references are JSON, and the verifier compares them as text: it rejects ${brief(example.reference!)} with its keys in another order.`,
      cure: `Give the entry "${idOf(bench, 'verifier')}" a verifier that compares JSON.${orRecipe(bench, 'chooses the verifier')}`,
    },
  ]
}
