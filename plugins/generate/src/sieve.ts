// What the run's own verifier and policy make of a generated task.
import {
  type Extractor,
  type Grader,
  type Players,
  type RunSettings,
  rollOut,
  scoreGroups,
  type Task,
  textEpisode,
  type Verdict,
} from '@rlvr/core'
import { fill, type Kind, taskOf } from './kinds.js'

export interface Examiner extends Players {
  grader: Grader
  extractor: Extractor | undefined
  settings: RunSettings
  signal: AbortSignal
}

/** It goes through the grader, which guards against a verifier that throws or hangs on what a model wrote. */
async function verdictOn({ grader, extractor }: Examiner, task: Task, answer: string): Promise<Verdict> {
  const text = extractor?.write?.(answer) ?? answer
  const { verdict } = await grader.grade(task, textEpisode(task, text))
  return verdict!
}

/** Why the verifier cannot check the task, if so. */
export async function faultOf(examiner: Examiner, task: Task): Promise<string | undefined> {
  const { verdict, reason, details } = await verdictOn(examiner, task, task.reference ?? '0')
  if (verdict === 'unscorable' || details?.failure) return String(details?.problem ?? reason)
  return verdict === 'rejected' && task.reference !== undefined ? `its own reference is rejected: ${reason}` : undefined
}

export async function isTrivial(examiner: Examiner, kind: Kind, line: string): Promise<boolean> {
  const task = taskOf(kind, line)
  const verdicts = await Promise.all(kind.guesses.map((guess) => verdictOn(examiner, task, fill(guess, line))))
  return verdicts.some(({ verdict }) => verdict === 'accepted')
}

/** Whether the verifier takes one line for the other, as the math verifier does `1 + x` for `x + 1`. */
export async function isSame(examiner: Examiner, { domain }: Kind, line: string, reference: string): Promise<boolean> {
  return (await verdictOn(examiner, { id: 'duplicate', prompt: '', reference, domain }, line)).verdict === 'accepted'
}

export interface Trial {
  /** Null if no try could be scored. */
  passRate: number | null
  /** The shortest answer that the verifier accepted. */
  answer: string | undefined
}

/** The policy tries each task, with the prompt, temperature and length cap of training. */
export async function tryOut(
  examiner: Examiner,
  tasks: Task[],
  { samples, lenient, seed }: { samples: number; lenient: boolean; seed: number },
): Promise<Trial[]> {
  const { grader, settings, signal } = examiner
  const { temperature, maxTokens } = settings
  const groups = await rollOut(tasks, examiner, { groupSize: samples, temperature, maxTokens, seed, signal })
  return (await scoreGroups(groups, { grader, lenient })).map(({ episodes }) => {
    const scored = episodes.filter(({ verdict }) => verdict!.verdict !== 'unscorable')
    const answers = scored.flatMap(({ verdict, answer }) => (verdict!.verdict === 'accepted' ? [answer ?? ''] : []))
    const [answer] = answers.toSorted((a, b) => a.length - b.length)
    return { passRate: scored.length > 0 ? answers.length / scored.length : null, answer }
  })
}
