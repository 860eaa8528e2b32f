import { byteTokenizer } from '@rlvr/core/testing'
import { expect, test } from 'vitest'
import { chooseSyntax, sketch, syntaxShownIn } from '../src/index.js'

const object = (properties: object, more: object = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...more,
})
const text = { type: 'string' }

test.for<[object, string]>([
  [{ type: 'object' }, '{}'],
  [
    object({ id: { type: 'integer', minimum: 1 }, note: text }, { required: ['id'], $schema: 'x' }),
    '{"id": integer, "note"?: string}',
  ],
  [
    object({ size: { enum: ['S', 2], description: 'in EU sizes' }, kind: { const: 'a' } }),
    '{"size": "S" | 2 (in EU sizes), "kind": "a"}',
  ],
  [
    object({ a: { type: ['string', 'null'] }, b: { anyOf: [text, { type: 'null' }] } }),
    '{"a": string | null, "b": string | null}',
  ],
  [
    object({ a: { type: 'array', items: { type: ['string', 'number'] } }, b: { type: 'array' } }),
    '{"a": (string | number)[], "b": any[]}',
  ],
  [
    object({ a: { type: 'array', items: { $ref: '#/$defs/A' } } }, { $defs: { A: object({ b: text }) } }),
    '{"a": {"b": string}[]}',
  ],
  [
    object({ a: { type: 'object' }, b: true, c: null, d: { $ref: '#/none' }, e: { enum: 1, anyOf: 2 } }),
    '{"a": object, "b": any, "c": any, "d": any, "e": any}',
  ],
])('%j', ([schema, expected]) => expect(sketch(schema)).toBe(expected))

test('a schema that refers to itself has a sketch of bounded size', () => {
  const tree = object(Object.fromEntries([...'abcdefghij'].map((name) => [name, { $ref: '#' }])))
  expect(sketch(tree).length).toBeLessThan(10_000)
})

test.for(['compact', 'full'] as const)('a prompt shows that its schemas are %s', (schemas) => {
  const tools = new Map([['find', { description: 'Finds.', parameters: object({ id: { type: 'number' } }) }]])
  const { guide } = chooseSyntax(tools, byteTokenizer, { schemas })
  expect(syntaxShownIn([{ role: 'system', content: guide }])).toEqual({ syntax: 'tags', schemas })
})

test("a tool's only text keeps its choices and its description", () => {
  const parameters = object({ city: { ...text, enum: ['Oslo', 'Lima'], description: 'a capital' } })
  const { guide } = chooseSyntax(new Map([['weather', { description: 'Forecasts.', parameters }]]), byteTokenizer)
  expect(guide).toContain('<weather>city</weather>: Forecasts. city is one of: Oslo, Lima (a capital)')
})
