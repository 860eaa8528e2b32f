// Formats whose answer is a whole piece of the completion, and not a marked phrase in it.
import type { Extraction } from '@rlvr/core'
import { type Fenced, findBlocks } from './fences.js'
import { none, some } from './found.js'
import { findValues, isJson } from './json-values.js'

/** The same answer twice is one answer. Different ones are hedging. */
function onlyOne(answers: string[], cutOff: boolean): Extraction {
  const [first, second] = new Set(answers.map((answer) => answer.trim()))
  if (first === undefined) return none(cutOff ? 'cut-off' : 'no-answer')
  return second === undefined ? some(first) : none('several-answers')
}

function readBlock(text: string, cutOff: boolean): Extraction {
  const blocks = findBlocks(text).filter(({ content }) => content.trim())
  if (blocks.some(({ isClosed }) => !isClosed)) return none(cutOff ? 'cut-off' : 'unclosed-block')
  return onlyOne(blocks.map(contentOf), cutOff)
}

const contentOf = ({ content }: Fenced): string => content

function readJson(text: string, cutOff: boolean): Extraction {
  // A number that is cut off is still valid JSON.
  if (isJson(text)) return cutOff && /\d$/.test(text) ? none('cut-off') : some(text)
  const { values, isBroken } = findValues(text)
  // Outside a block, a bare number or string is just prose.
  const scalars = findBlocks(text).filter(
    ({ content, isClosed }) => isClosed && isJson(content) && !/^\s*[[{]/.test(content),
  )
  if (isBroken) return none(cutOff ? 'cut-off' : 'not-json')
  return onlyOne([...scalars.map(contentOf), ...values], cutOff)
}

export const structures = {
  whole: (text, cutOff) => (cutOff ? none('cut-off') : some(text)),
  json: readJson,
  block: readBlock,
} satisfies Record<string, (text: string, cutOff: boolean) => Extraction>

export type Structure = keyof typeof structures

export const isStructure = (format: string): format is Structure => Object.hasOwn(structures, format)
