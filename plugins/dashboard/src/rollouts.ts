// A run's rollout files, and the index beside them. docs/runs.md has both formats.

import { join, sep } from 'node:path'
import { sum } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { RUN_FORMAT } from '@rlvr/run'
import { isPlainFolder, MB, namesIn, type OpenFile, readWhole, recordsIn, statOf, withFile } from './files.js'
import { outlineOf } from './matching.js'
import type { Group, Outline, Place, Reply, Task } from './protocol.js'

const HEAD_GUESS = 8 * 1024
const NOTHING = Buffer.alloc(0)

/** Searches read thousands of files in turn. One buffer for them all keeps the memory flat. */
let scratch: Buffer | undefined
const scratchSpace = (): Buffer => (scratch ??= Buffer.allocUnsafeSlow(16 * MB))

const stepName = (step: number): string => `step-${String(step).padStart(6, '0')}`
const rounded = (values: unknown): number[] =>
  Array.isArray(values) ? values.map((value) => Math.round(value * 1000) / 1000) : []

/** Parts of a step's index. They are valid until the next read. */
export interface StepIndex {
  head: Buffer
  /** Empty unless it was asked for. */
  text: Buffer
}

function firstLineOf(file: OpenFile): Buffer | undefined {
  for (let length = HEAD_GUESS; ; length *= 8) {
    const bytes = file.read(0, length, scratchSpace())
    const end = bytes.indexOf(10)
    if (end >= 0) return bytes.subarray(0, end)
    if (length >= file.size) return undefined
  }
}

export const outlinesIn = ({ head }: StepIndex): (Outline & { bytes: number })[] => JSON.parse(head.toString()).groups

/** The groups in some lines of a rollout file. Damaged lines are left out, and counted by `onDamage`. */
export function* groupsIn(bytes: Buffer, step: number, onDamage?: () => void): Generator<Group> {
  let current: Group | undefined
  for (const line of recordsIn(bytes)) {
    if (!line || !isObject(line.task) || typeof line.text !== 'string' || typeof line.group !== 'number') {
      onDamage?.()
      continue
    }
    if (line.group !== current?.group) {
      if (current) yield current
      current = { step, group: line.group, task: line.task as unknown as Task, replies: [] }
    }
    const { index, text, prefill, turns, outcome, answer, verdict, reward, advantage, stop, spans, pieces } = line
    const kept = { index, text, prefill, turns, outcome, answer, verdict, reward, advantage, stop, pieces }
    const perToken = { spans: spans ?? [], logprobs: rounded(line.logprobs), entropies: rounded(line.entropies) }
    current.replies.push({ ...kept, ...perToken } as Reply)
  }
  if (current) yield current
}

/** Made anew for each request, since it checks the folders once. */
export class Rollouts {
  private readonly folder: string | undefined
  private readonly indexFolder: string | undefined

  constructor(run: string) {
    const plain = (name: string) => (isPlainFolder(join(run, name)) ? join(run, name) : undefined)
    this.folder = plain('rollouts')
    this.indexFolder = plain('index')
  }

  /** The steps that have rollouts, in order. */
  steps(): number[] {
    const names = this.folder ? namesIn(this.folder) : []
    const steps = names.flatMap((name) => /^step-(\d+)\.jsonl$/.exec(name)?.[1] ?? []).map(Number)
    return steps.sort((a, b) => a - b)
  }

  nameOf(step: number): string {
    return `${stepName(step)}.jsonl`
  }

  sizeOf(step: number): number {
    return (this.folder && statOf(this.folder + sep + this.nameOf(step))?.size) || 0
  }

  /** The step's whole file. It is valid until the next read. */
  bytesOf(step: number): Buffer {
    return (this.folder && readWhole(this.folder + sep + this.nameOf(step), scratchSpace())) || NOTHING
  }

  /**
   * Undefined if the index is missing, of another format, or not that of the rollout file as it is now.
   * The text is read only if `wantsText` says so, given the first line and the sketch.
   */
  indexOf(step: number, wantsText?: (head: Buffer, sketch: Buffer) => boolean): StepIndex | undefined {
    if (!this.indexFolder) return undefined
    const opening = `{"format":${RUN_FORMAT},"bytes":${this.sizeOf(step)},"sketch":`
    return withFile(`${this.indexFolder}${sep}${stepName(step)}.txt`, (file) => {
      const head = firstLineOf(file)
      if (head?.toString('latin1', 0, opening.length) !== opening) return undefined
      if (!wantsText) return { head, text: NOTHING }
      const length = Number.parseInt(head.toString('latin1', opening.length, opening.length + 12), 10)
      const spare = scratchSpace().subarray(head.length)
      const isWanted = wantsText(head, file.read(head.length + 1, length, spare))
      return { head, text: isWanted ? file.read(head.length + length + 2, file.size, spare) : NOTHING }
    })
  }

  group({ step, group }: Place): Group | undefined {
    const index = this.indexOf(step)
    const sizes = index && outlinesIn(index).map(({ bytes }) => bytes)
    const bytes = sizes
      ? withFile(this.folder + sep + this.nameOf(step), (file) =>
          file.read(sum(sizes.slice(0, group)), sizes[group] ?? 0),
        )
      : this.bytesOf(step)
    for (const found of bytes ? groupsIn(bytes, step) : []) if (found.group === group) return found
    return undefined
  }

  /** The domains met in steps from all over the run, for as long as a menu can wait. */
  domains(): string[] {
    const deadline = performance.now() + 50
    const found = new Set<string>()
    for (const step of spread(this.steps())) {
      const index = this.indexOf(step)
      const outlines = index ? outlinesIn(index) : [...groupsIn(this.bytesOf(step), step)].map(outlineOf)
      for (const { domain } of outlines) if (domain !== undefined) found.add(domain)
      if (performance.now() > deadline) break
    }
    return [...found].sort()
  }
}

/** Every item once: the last, the first, and then ever finer halves. So any start of it covers the whole range. */
export function* spread<T>(items: readonly T[]): Generator<T> {
  const last = items.length - 1
  if (last >= 0) yield items[last]!
  if (last >= 1) yield items[0]!
  const gaps: [number, number][] = [[0, last]]
  for (const [low, high] of gaps) {
    if (high - low < 2) continue
    const middle = (low + high) >> 1
    yield items[middle]!
    gaps.push([low, middle], [middle, high])
  }
}
