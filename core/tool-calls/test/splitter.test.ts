import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tinyTokenizer } from '../../../test/support/play.js'
import { LLAMA_TOOLS, QWEN_TOOLS } from '../../../test/support/tool-templates.js'
import { chooseSyntax, createSplitter, type Syntax } from '../src/index.js'

const tools = new Map([['f', { description: '', parameters: {} }]])
const call = { name: 'f', arguments: { a: '<' } }
const templates = { tags: undefined, qwen: QWEN_TOOLS, llama: LLAMA_TOOLS }
const syntaxOf = async (template?: string) =>
  chooseSyntax(tools, await tinyTokenizer(template), { syntax: 'auto', variables: {} })

function split(syntax: Syntax, pieces: string[]) {
  const push = createSplitter(syntax, () => true)
  const segments = [...pieces.flatMap((piece) => push(piece, false)), ...push('', true)]
  expect(segments.map(({ text }) => text).join('')).toBe(pieces.join(''))
  const shown = segments.flatMap(({ text, hidden }) => (hidden ? [] : text)).join('')
  return { shown, calls: segments.flatMap(({ call }) => call ?? []) }
}

test.for(Object.entries(templates))('%s: how a reply is cut into pieces changes nothing', async ([, template]) => {
  const syntax = await syntaxOf(template)
  const words = [syntax.write(call), ...syntax.marks.flat(), '<think>', '</think>', '<', '</', 'a', ' ', '\n', '}']
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 7 }), (pieces) => {
      const whole = split(syntax, [pieces.join('')])
      expect(split(syntax, pieces)).toEqual(whole)
      expect(split(syntax, [...pieces.join('')])).toEqual(whole)
      if (whole.calls.length === 0) expect(whole.shown).toBe(pieces.join(''))
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('text goes out as soon as it cannot be a call', async () => {
  const push = createSplitter(await syntaxOf(QWEN_TOOLS), () => true)
  const sent = ['1 ', '<', ' 2 <tool', 's>'].map((piece) =>
    push(piece, false)
      .map(({ text }) => text)
      .join(''),
  )
  expect(sent).toEqual(['1', '', ' < 2', ' <tools>'])
})

test("Llama 3's call is the whole reply, after any thinking", async () => {
  const syntax = await syntaxOf(LLAMA_TOOLS)
  const written = syntax.write(call)
  expect(split(syntax, ['<think>a</think>\n', written])).toEqual({ shown: '<think>a</think>', calls: [call] })
  expect(split(syntax, ['<|python_tag|>', written])).toEqual({ shown: '', calls: [call] })
  for (const text of [`Like ${written}`, '{"name": "Ada"}'])
    expect(split(syntax, [text])).toEqual({ shown: text, calls: [] })
})
