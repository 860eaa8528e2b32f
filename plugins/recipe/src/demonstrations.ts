// Which rows show a completion that the verifier accepts, and so can be taught directly.

import { InputError, type Kernel, type Task } from '@rlvr/core'
import { gradeAnswer } from '@rlvr/grading'
import type { Style } from './answers.js'
import type { Choice } from './choices.js'

type Source = 'completion' | 'calculation' | 'reference'

export interface Demonstration {
  task: Task
  text: string
}

export interface Demonstrations {
  sources: Source[]
  found: Demonstration[]
  /** Of the training rows. */
  share: number
}

export const verifiedFrom = (sources?: Source[]): Choice => ({
  id: 'verified',
  use: '@rlvr/plugin-sft#verified',
  options: { sources },
})

const BATCH = 32
/** Enough to tell their share and their lengths. */
const ENOUGH = 200
/** Calculations are trusted if they explain this share of the rows, and twice as many as they would by chance. */
const MIN_EXPLAINED = 0.5

export async function findDemonstrations(kernel: Kernel, tasks: Task[], sources: Source[]): Promise<Demonstrations> {
  const { demonstrate } = await kernel.get('demonstrator')
  const found: Demonstration[] = []
  let seen = 0
  for (; seen < tasks.length && found.length < ENOUGH; seen = Math.min(tasks.length, seen + BATCH)) {
    kernel.host.signal.throwIfAborted()
    const some = tasks.slice(seen, seen + BATCH)
    const texts = await Promise.all(some.map((task) => demonstrate(task, sources)))
    found.push(...some.flatMap((task, at) => (texts[at] === undefined ? [] : { task, text: texts[at] })))
  }
  return { sources, found, share: found.length / seen }
}

/** Where the answer needs working, a bare reference would teach the model to guess. */
export async function bestDemonstrations(
  kernel: Kernel,
  tasks: Task[],
  { hasWorking }: Style,
): Promise<Demonstrations> {
  if (!hasWorking) return findDemonstrations(kernel, tasks, ['completion', 'reference'])
  const written = await findDemonstrations(kernel, tasks, ['completion'])
  if (written.share >= MIN_EXPLAINED) return written
  const mismatched = tasks.slice(0, ENOUGH).map((task, at, all) => ({ ...task, reference: all.at(at - 1)!.reference }))
  const explained = await findDemonstrations(kernel, tasks, ['calculation'])
  const chance = await findDemonstrations(kernel, mismatched, ['calculation'])
  const isReal = explained.share >= Math.max(MIN_EXPLAINED, 2 * chance.share)
  return isReal ? findDemonstrations(kernel, tasks, ['completion', 'calculation']) : written
}

/** Stops before any model loads if the verifier can score none of these tasks. */
export async function checkScorable(kernel: Kernel, tasks: Task[]): Promise<void> {
  const [grader, extractor] = [await kernel.get('grader'), await kernel.get('extractor')]
  let cause = ''
  for (const task of tasks.slice(0, 8)) {
    const answer = task.reference ?? '0'
    const { verdict } = await gradeAnswer({ grader, extractor }, task, answer)
    if (verdict?.verdict !== 'unscorable') return
    cause = [verdict.reason, verdict.details?.problem ?? []].flat().join(': ')
  }
  throw new InputError(
    `The verifier can score none of the first rows (${cause}). Fix that, or choose another with --verifier.`,
  )
}
