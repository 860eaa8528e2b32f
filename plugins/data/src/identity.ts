// Stable names for tasks. A million prompts pass through here, so the hash is a fast one, not a cryptographic one.
import type { Task } from '@rlvr/core'
import { DEFAULT_DISTINCT_BY } from './options.js'

/** 53 bits that depend on the text's words, but not on the case of A to Z or the spaces between them. */
export function hashText(text: string, seed = 0): number {
  const words = text.trim()
  let low = 0x9e3779b9 ^ seed
  let high = 0x7f4a7c15 ^ Math.floor(seed / 2 ** 32)
  let previous = 0
  for (let at = 0; at < words.length; at++) {
    let code = words.charCodeAt(at)
    // `toLowerCase` is slow on text beyond Latin-1, so only A to Z are folded.
    code |= Number((code - 65) >>> 0 < 26) << 5
    if (code < 32 || code === 0xa0) code = 32
    // One test for two spaces in a row, since a branch at every space would be mispredicted.
    if (((code ^ 32) | (previous ^ 32)) === 0) continue
    previous = code
    low = Math.imul(low ^ code, 0x85ebca6b)
    low ^= low >>> 15
    high = Math.imul(high + low, 0xc2b2ae35)
    high ^= high >>> 13
  }
  return finish(low, high)
}

/** A number in [0, 1) that depends only on a hash and a seed. */
export const drawFor = (hash: number, seed: number): number =>
  finish(hash ^ scramble(seed), (hash / 2 ** 32) ^ scramble(seed / 2 ** 32 + 1)) / 2 ** 53

const finish = (low: number, high: number): number =>
  (scramble(high + scramble(low)) >>> 11) * 2 ** 32 + (scramble(low ^ scramble(high)) >>> 0)

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b)
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35)
  return twice ^ (twice >>> 16)
}

/** All that the model reads. A single user message is the same prompt as its text. */
export function promptText({ prompt, context }: Pick<Task, 'prompt' | 'context'>): string {
  const text = typeof prompt === 'string' ? prompt : prompt.map(({ content }) => content).join('\n')
  return context ? `${context}\n${text}` : text
}

/** A hash of the problem: its whole prompt, and those of `columns` that it has. Duplicates share it. */
export function keyOf(text: string, { fields }: Task, columns: readonly string[] = DEFAULT_DISTINCT_BY): number {
  let key = hashText(text)
  for (const column of columns) {
    const value = fields && Object.hasOwn(fields, column) ? fields[column] : null
    if (value !== null) key = hashText(JSON.stringify(value, inOrder), key)
  }
  return key
}

/** Files differ in the order of keys, and columnar ones give null for those that a row lacks. */
const inOrder = (_: string, value: unknown): unknown =>
  typeof value !== 'object' || value === null || Array.isArray(value)
    ? value
    : Object.fromEntries(
        Object.entries(value)
          .filter(([, item]) => item !== null)
          .sort(([a], [b]) => (a < b ? -1 : 1)),
      )

/** A hash of the prompt and of what it is checked against. `key` is the prompt's own hash. */
export const identify = ({ reference, fields }: Task, key: number): number =>
  hashText(reference ?? JSON.stringify(fields ?? {}), key)

// Small integers are spelled many times faster than large ones.
const hex = (part: number): string => (part | 0).toString(16).padStart(7, '0')

export const spellId = (id: number): string => hex(id / 2 ** 28) + hex(id % 2 ** 28)
