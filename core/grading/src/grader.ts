// Runs the extractor and a verifier, and turns their failures into verdicts.
import {
  type AnswerKind,
  type Episode,
  type Extraction,
  type Extractor,
  type Grade,
  type Grader,
  lastTurn,
  rejected,
  type Task,
  textEpisode,
  type Verifier,
} from '@rlvr/core'
import { faultOf, interruptible, type Outcome, show, timedOut, verdictFor } from '@rlvr/faults'
import { isRowsFault, type Probe } from './faults.js'
import { verifySafely } from './isolate.js'
import type { Run } from './jobs/runner.js'

interface GraderSetup {
  extractor: Extractor | undefined
  verifier: { id: string; service: Verifier } | undefined
  /** The verifier is not the one that the answer format serves. */
  second?: boolean
  run: Run
  /** Rejects a completion that hit the length cap, whatever it holds. */
  rejectsCutOff: boolean
}

export interface Grading {
  grader: Grader
  extractor: Extractor | undefined
}

/** Grades an answer that no model wrote, in the format that the extractor reads. */
export const gradeAnswer = ({ grader, extractor }: Grading, task: Task, answer: string): Promise<Grade> =>
  grader.grade(task, textEpisode(task, extractor?.write?.(answer) ?? answer))

export const kindOf = ({ answerKind = 'math' }: Verifier, task: Task): AnswerKind =>
  typeof answerKind === 'function' ? answerKind(task) : answerKind

/** For a second verifier, of the whole reply: the format's marks hold the first one's answer, not its own. */
export function wholeReply(text: string): Extraction {
  const answer = text.split('</think>').at(-1)!.trim()
  if (answer.includes('<think>')) return { answer: null, reason: 'unfinished-thinking' }
  return answer ? { answer } : { answer: null, reason: 'empty' }
}

/** `extractor`, made to throw where it outlasts the deadline. */
export function timedExtractor(extractor: Extractor | undefined, seconds: number): Extractor | undefined {
  if (!extractor || extractor.bounded) return extractor
  const giveUp = (): never => {
    throw new Error(timedOut(seconds).message)
  }
  return {
    write: extractor.write?.bind(extractor),
    extract: (request) => interruptible(() => extractor.extract(request), seconds, giveUp),
  }
}

export function createGrader({ extractor, verifier, second, run, rejectsCutOff }: GraderSetup): Grader {
  const write = (answer: string): string => extractor?.write?.(answer) ?? answer
  const answerKind = (task: Task): AnswerKind => (verifier ? kindOf(verifier.service, task) : 'text')

  function extract(task: Task, episode: Episode, lenient: boolean): Outcome<Extraction> {
    try {
      const kind = answerKind(task)
      if (kind === 'outcome') return { value: { answer: episode.text } }
      const { text, observation } = lastTurn(episode)
      // The environment was waiting for another turn, so this one was not the final answer.
      if (observation !== undefined) return { value: { answer: null, reason: 'cut-off' } }
      if (!extractor || (second && (kind === 'reply' || kind === 'json'))) return { value: wholeReply(text) }
      const value = extractor.extract({ text, task, lenient, kind, cutOff: episode.stop === 'length' })
      if (typeof value?.answer === 'string' || value?.answer === null) return { value }
      throw new Error(`malformed extraction: ${show(value)}. Return { answer } or { answer: null, reason }.`)
    } catch (error) {
      return { fault: faultOf(error, episode.text) }
    }
  }

  async function grade(task: Task, episode: Episode, { lenient = false } = {}): Promise<Grade> {
    const refuse = (reason: string): Grade => ({ answer: null, verdict: verifier ? rejected(reason) : null })
    if (episode.ruling) return { answer: null, verdict: episode.ruling }
    if (episode.stop === 'length' && rejectsCutOff) return refuse('cut-off')
    const found = extract(task, episode, lenient)
    if (found.fault) {
      const probe: Probe = async (text) => extract(task, textEpisode(task, text), lenient).fault
      const isRows = await isRowsFault(task, 'extractor', found.fault, probe)
      return { answer: null, verdict: verdictFor('extractor', found.fault, isRows) }
    }
    if (found.value.answer === null) return refuse(found.value.reason ?? 'no-answer')
    const { answer } = found.value
    if (!verifier) return { answer, verdict: null }
    return { answer, verdict: await verifySafely(run, verifier.id, { answer, task, episode }, write) }
  }
  return { answerKind, grade }
}
