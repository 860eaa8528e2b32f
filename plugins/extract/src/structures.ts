// Formats whose answer is a whole piece of the completion, and not a marked phrase in it.
import type { Extraction } from '@rlvr/core'
import { findBlocks } from './fences.js'
import { none, some } from './found.js'
import { findValues, isJson } from './json-values.js'

/** The same answer twice is one answer. Different ones are hedging. */
function onlyOne(answers: string[], cutOff: boolean): Extraction {
  const [first, second] = new Set(answers.map((answer) => answer.trim()))
  if (first === undefined) return none(cutOff ? 'cut-off' : 'no-answer')
  return second === undefined ? some(first) : none('several-answers')
}

function readBlock(text: string, cutOff: boolean): Extraction {
  const { closed, unclosed } = findBlocks(text)
  if (unclosed.trim()) return none(cutOff ? 'cut-off' : 'unclosed-block')
  const filled = closed.filter((content) => content.trim())
  return onlyOne(filled, cutOff)
}

function readJson(text: string, cutOff: boolean): Extraction {
  // A number that is cut off is still valid JSON.
  if (isJson(text)) return cutOff && /\d$/.test(text) ? none('cut-off') : some(text)
  const values = findValues(text)
  if (!values) return none(cutOff ? 'cut-off' : 'not-json')
  // Outside a block, a bare number or string is just prose.
  const scalars = findBlocks(text).closed.filter((content) => isJson(content) && !/^\s*[[{]/.test(content))
  return onlyOne([...scalars, ...values], cutOff)
}

export const structures = {
  whole: (text, cutOff) => (cutOff ? none('cut-off') : some(text)),
  json: readJson,
  block: readBlock,
} satisfies Record<string, (text: string, cutOff: boolean) => Extraction>

export type Structure = keyof typeof structures

export const isStructure = (format: string): format is Structure => Object.hasOwn(structures, format)
