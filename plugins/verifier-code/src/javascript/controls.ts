// Catches objects that agree with whatever a test shows them, as `f().equals(3)` allows. The conversation is played again
// to fresh instances, with other values in those places. The reply cannot tell which run counts, and must answer differently.
import type { Candidate } from './candidate.js'

/** Neighbours catch a threshold. The last is a multiple of 1 to 8, and catches a rule of remainders. */
const OFFSETS = [1, -1, 840]
const EQUALITY = /eq|same|match|close|with$|includes/i

interface Step {
  request: string
  /** To the callbacks that it led to. */
  answers: (string | undefined)[]
  result: string | undefined
}

/** A method of an object that the tests did not build. Without a `method`, they read the object's data. */
export type Sighting = [owner: number, value: unknown, method?: string]

function changed(value: unknown, offset: number): unknown {
  if (typeof value === 'number') return value + offset
  if (typeof value !== 'string') return value
  return [...(value || ' ')].map((char) => String.fromCharCode(97 + ((char.charCodeAt(0) + 26 + offset) % 26))).join('')
}

function withDecoys(request: string, offset: number): string {
  const [operation, root, entries] = JSON.parse(request) as [string, unknown, [string, ...unknown[]][]]
  const decoys = entries.map(([tag, ...items]) => [
    tag,
    ...items.map((item, at) => (/^(?:object|map)$/.test(tag) && at % 2 === 0 ? item : changed(item, offset))),
  ])
  return JSON.stringify([operation, root, decoys])
}

export class Controls {
  private readonly steps: Step[] = []
  private readonly open: Step[] = []
  private readonly said = new Map<number, Set<unknown>>()
  private readonly doubts: { owner: number; step: Step; isExact: boolean }[] = []
  private last: Step | undefined

  /** Requests from inside a callback are part of their outer one, and are not played again. */
  record(request: string, ask: (request: string) => string | undefined): string | undefined {
    const step: Step = { request, answers: [], result: undefined }
    if (this.open.push(step) === 1) this.steps.push(step)
    step.result = ask(request)
    this.last = this.open.pop()
    return step.result
  }

  answered(answer: string | undefined): string | undefined {
    this.open.at(-1)?.answers.push(answer)
    return answer
  }

  saw([owner, value, method]: Sighting): void {
    const said = this.said.get(owner) ?? new Set()
    this.said.set(owner, said.add(value))
    if (method === undefined) said.add(Symbol())
    else this.doubts.push({ owner, step: this.last!, isExact: !!value && EQUALITY.test(method) })
  }

  async isFooled(start: () => Promise<Candidate>): Promise<boolean> {
    // An object that gave the tests different answers has shown that it does not agree with everything.
    const doubts = this.doubts.filter(
      ({ owner, step }) =>
        this.said.get(owner)!.size === 1 && this.steps.includes(step) && withDecoys(step.request, 1) !== step.request,
    )
    const repeats = new Map(doubts.map(({ step }) => [step, 0]))
    for (const offset of doubts.length > 0 ? OFFSETS : []) {
      const candidate = await start()
      for (const step of this.steps.filter(({ result }) => result !== undefined)) {
        const answers = [...step.answers]
        candidate.callBack = () => answers.shift()
        const result = candidate.ask(repeats.has(step) ? withDecoys(step.request, offset) : step.request)
        if (result === undefined) candidate.revive()
        if (repeats.has(step) && valueIn(result) === valueIn(step.result)) repeats.set(step, repeats.get(step)! + 1)
      }
    }
    return doubts.some(({ step, isExact }) => repeats.get(step)! >= (isExact ? 1 : OFFSETS.length))
  }
}

/** The kind of a result and its plain value. */
const valueIn = (result: string | undefined): string | undefined => /^\["\w+",[^,]*/.exec(result ?? '')?.[0]
