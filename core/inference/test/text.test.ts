import type { DrawnToken, Tokenizer } from '@rlvr/core'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { piecesOf, type Stops } from '../src/text.js'

/** Each token is some bytes, so characters and stop strings fall across tokens. */
async function shown(chunks: number[][], stops: Stops, last: DrawnToken['stop'] = 'length') {
  const decode = (ids: readonly number[]) => Buffer.from(ids.flatMap((id) => chunks[id]!)).toString()
  async function* tokens() {
    for (const id of chunks.keys()) yield { id, logprob: 0, ...(id === chunks.length - 1 && { stop: last }) }
  }
  const pieces = []
  for await (const piece of piecesOf(tokens(), { decode } as Tokenizer, stops)) pieces.push(piece)
  return { text: pieces.map(({ text }) => text).join(''), stop: pieces.at(-1)?.stop, pieces }
}

const word = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'é', '東', '🙂'), minLength: 1, maxLength })
const cut = (text: string, size: number) =>
  Array.from({ length: Math.ceil(Buffer.byteLength(text) / size) }, (_, at) => [
    ...Buffer.from(text).subarray(at * size, (at + 1) * size),
  ])

test('pieces are whole characters, and add up to the text as far as its stop string', () =>
  fc.assert(
    fc.asyncProperty(
      word(24),
      word(3),
      fc.integer({ min: 1, max: 7 }),
      fc.boolean(),
      async (text, stop, size, isKept) => {
        const result = await shown(cut(text, size), { kept: isKept ? [stop] : [], hidden: isKept ? [] : [stop] })
        const at = text.indexOf(stop)
        expect(result.text).toBe(at < 0 ? text : text.slice(0, at + (isKept ? stop.length : 0)))
        expect(result.stop).toBe(at < 0 ? 'length' : 'stop')
        expect(result.pieces.filter(({ text }) => /\uFFFD|\p{Cs}/u.test(text))).toEqual([])
      },
    ),
    { seed: 1, numRuns: 500 },
  ))

test('the stop token is not shown, and text that cannot start a stop string is not held back', async () => {
  const { pieces } = await shown(cut('a<b<!', 1), { kept: [], hidden: ['<>'] }, 'end')
  expect(pieces.map(({ text }) => text)).toEqual(['a', '', '<b', '', '<'])
})
