// Reads a row's tests, in whichever style it has them.

import { inflateSync } from 'node:zlib'
import { BadTask } from '@rlvr/answers'
import type { Task } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { isSafeNumber, LosslessNumber, parse } from 'lossless-json'
import type { Language } from './jobs.js'
import { COMPARERS, type ComparerName } from './options.js'

export type Row = Partial<Task>

export type Stdio = { input: string; output: string }
/** Values, of which any one of `expected` is right, or the source of a call and, if text, of what it should give. */
export type Call = { args: unknown[]; expected: unknown[] } | { call: string; expected: unknown }

export type Tests =
  | { style: 'assertions'; source: string; setup: string }
  | { style: 'calls'; calls: Call[] }
  | { style: 'stdio'; cases: Stdio[] }

export interface Problem {
  tests: Tests
  /** Undefined if the row leaves it to the reply. */
  language: Language | undefined
  entry: string | undefined
  /** Code that the reply may continue. */
  starter: string | undefined
  /** Imports and helpers that the task gives apart from its starter code. */
  helpers: string
  compare: ComparerName | undefined
  checker: string | undefined
}

type Fields = Record<string, unknown>

const TEST_COLUMNS = ['test_list', 'test', 'tests', 'test_cases', 'unit_tests', 'input_output']
const MAX_TESTS = 10_000
const MAX_SOURCE = 16 << 20
const MAX_PACKED = 256 << 20

const isText = (value: unknown): value is string => typeof value === 'string'
const pick = (fields: Fields, ...names: string[]): unknown => fields[names.find((name) => name in fields) ?? '']
const textIn = (fields: Fields, ...names: string[]): string | undefined =>
  names.map((name) => fields[name]).find((value): value is string => isText(value) && value.trim() !== '')

export function languageOf(name: string): Language | undefined {
  if (/^(?:py|python)\s?[\d.]*$/i.test(name)) return 'python'
  if (/^(?:[cm]?js|javascript|node(?:\.?js)?)$/i.test(name)) return 'javascript'
  return /^(?:ts|typescript)$/i.test(name) ? 'typescript' : undefined
}

/** Many sets keep their tests as JSON inside a string. Its large integers stay exact. */
function decoded(value: unknown): unknown {
  if (!isText(value) || !/^\s*[[{]/.test(value)) return value
  try {
    return parse(value, null, (text) => (isSafeNumber(text) && !/[.e]/i.test(text) ? +text : new LosslessNumber(text)))
  } catch {
    return value
  }
}

function streamOf(value: unknown, place: string): string {
  if (Array.isArray(value)) return value.map((line) => `${streamOf(line, place)}\n`).join('')
  if (isText(value) || typeof value === 'number' || value instanceof LosslessNumber) return String(value)
  throw new BadTask('bad-tests', `${place} must be text. To call a function with it, give the row an "entry_point".`)
}

function readCases(cases: Fields[], entry: string | undefined): Tests {
  const expectedOf = (one: Fields, at: number): unknown => {
    const expected = pick(one, 'expected', 'output', 'expected_output', 'stdout')
    if (expected === undefined) throw new BadTask('bad-tests', `test ${at + 1} has no "expected" or "output".`)
    return expected
  }
  const isCall = (one: Fields): boolean => 'call' in one || 'args' in one || (!!entry && !('stdin' in one))
  if (!cases.some(isCall)) {
    const read = (one: Fields, at: number): Stdio => ({
      input: streamOf(pick(one, 'input', 'stdin') ?? '', `the input of test ${at + 1}`),
      output: streamOf(expectedOf(one, at), `the output of test ${at + 1}`),
    })
    return { style: 'stdio', cases: cases.map(read) }
  }
  const read = (one: Fields, at: number): Call => {
    const [expected, args] = [expectedOf(one, at), pick(one, 'args', 'input', 'inputs')]
    if (isText(one.call)) return { call: one.call, expected }
    if (!entry) throw new BadTask('bad-tests', 'tests with "args" need the name of the function in "entry_point".')
    if (args === undefined) throw new BadTask('bad-tests', `test ${at + 1} has no "args".`)
    // APPS puts some results, but not all, in a list of one.
    const unwrapped = one.wrapped && Array.isArray(expected) && expected.length === 1 ? expected : []
    return { args: Array.isArray(args) ? args : [args], expected: [expected, ...unwrapped] }
  }
  return { style: 'calls', calls: cases.map(read) }
}

function readTests(given: unknown, fields: Fields, entry: string | undefined): Tests {
  let list = isText(given) ? [given] : given
  if (isObject(given) && Array.isArray(given.inputs) && Array.isArray(given.outputs)) {
    const { inputs, outputs } = given
    if (inputs.length !== outputs.length) {
      throw new BadTask('bad-tests', `it has ${inputs.length} inputs and ${outputs.length} outputs.`)
    }
    list = inputs.map((input, at) => ({ input, output: outputs[at], wrapped: 'fn_name' in given }))
  }
  if (!Array.isArray(list)) throw new BadTask('bad-tests', 'tests must be code, a list, or "inputs" and "outputs".')
  if (list.length === 0) throw new BadTask('no-tests', 'its list of tests is empty.')
  if (list.length > MAX_TESTS) throw new BadTask('bad-tests', `it has more than ${MAX_TESTS} tests.`)
  if (list.every(isObject)) return readCases(list, entry)
  if (!list.every(isText)) throw new BadTask('bad-tests', 'tests must be all code or all objects.')
  const setup = [decoded(fields.test_imports), fields.test_setup_code].flat().filter(isText)
  const source = [...setup, ...list].join('\n').replace(/\r\n?/g, '\n')
  if (source.length > MAX_SOURCE) throw new BadTask('bad-tests', `its tests are over ${MAX_SOURCE >> 20} MiB.`)
  return { style: 'assertions', source, setup: setup.join('\n').replace(/\r\n?/g, '\n') }
}

/** The private tests are a pickled string of JSON, compressed. The string is cut out, so nothing is unpickled. */
function unpacked(text: string): unknown {
  try {
    const pickle = inflateSync(Buffer.from(text, 'base64'), { maxOutputLength: MAX_PACKED })
    return decoded(pickle.toString('utf8', pickle.indexOf('[{"'), pickle.lastIndexOf('"}]') + 3))
  } catch {
    return undefined
  }
}

function liveCodeBenchTests({ public_test_cases: shown, private_test_cases: hidden }: Fields): Fields[] | undefined {
  if (!shown) return undefined
  const lists = [shown, hidden || []].map((one) => (isText(one) && !/^\s*\[/.test(one) ? unpacked(one) : decoded(one)))
  if (!lists.every((list) => Array.isArray(list) && list.every(isObject)))
    throw new BadTask('bad-tests', `its test cases are not LiveCodeBench's lists of up to ${MAX_PACKED >> 20} MiB.`)
  const jsonIn = (text: unknown): unknown[] => {
    const list = decoded(`[${String(text).trim().split('\n')}]`)
    if (Array.isArray(list)) return list
    throw new BadTask('bad-tests', 'each line of a functional test must be JSON.')
  }
  return (lists.flat() as Fields[]).map(({ input, output, testtype }) =>
    testtype === 'functional' ? { args: jsonIn(input), expected: jsonIn(output)[0] } : { stdin: input, output },
  )
}

/** Beside starter code, a prompt that opens with an import is the code that goes before it. */
function helpersOf({ prompt }: Row, fields: Fields): string {
  const isCode = (text: unknown): text is string => isText(text) && /^\s*(?:import \w|from [\w.]+ import )/.test(text)
  return textIn(fields, 'starter_code') ? ([fields.prompt, prompt].find(isCode)?.replace(/\r\n?/g, '\n') ?? '') : ''
}

/** The part of the tests that is code. */
export function sourceOf(tests: Tests): string {
  if (tests.style === 'assertions') return tests.source
  return tests.style === 'calls' ? tests.calls.flatMap((test) => ('call' in test ? test.call : [])).join('\n') : ''
}

function readLanguage(fields: Fields, tests: Tests, fallback: Language | undefined): Language | undefined {
  const named = textIn(fields, 'language', 'lang', 'programming_language')?.trim()
  if (named && !languageOf(named)) {
    throw new BadTask('unsupported-language', `its language is "${named}". Use python, javascript or typescript.`)
  }
  const stated = languageOf(named ?? textIn(fields, 'task_id')?.split('/')[0] ?? '') ?? fallback
  const source = sourceOf(tests)
  if (stated || !source) return stated
  if (/^[ \t]*(?:assert [^(]|def \w+\(|from [\w.]+ import )/m.test(source)) return 'python'
  const code = source.replace(/"[^"\n]*"|'[^'\n]*'/g, '""')
  return /console\.assert|\bassert\.\w|[=!]==|=>|^[ \t]*(?:const|let|function) /m.test(code) ? 'javascript' : 'python'
}

/** A prompt is code if it ends inside a function that it has opened. */
function starterOf(row: Row, fields: Fields): string | undefined {
  const prompt = textIn(fields, 'starter_code') ?? (isText(row.prompt) ? row.prompt : '')
  const text = prompt.replace(/\r\n?/g, '\n').trimEnd()
  const last = text.slice(text.lastIndexOf('\n') + 1)
  const isPython = /^(?:async )?(?:def|class) \w/m.test(text) && /^[ \t]|:$/.test(last)
  return isPython || (last.endsWith('{') && /function|=>/.test(text)) ? `${text}\n` : undefined
}

export function readProblem(row: Row, language: Language | undefined): Problem {
  const fields: Fields = row.fields ?? {}
  const reference = decoded(row.reference)
  const isTests = isText(reference)
    ? /^(?:console\.)?assert\b/.test(reference)
    : isObject(reference) && 'inputs' in reference
  const found = TEST_COLUMNS.map((name) => decoded(fields[name])).filter(
    (one) => one !== undefined && one !== null && one !== '',
  )
  const given = found[0] ?? liveCodeBenchTests(fields) ?? (isTests ? reference : undefined)
  if (given === undefined)
    throw new BadTask('no-tests', `it has no tests. Put them in one of: ${TEST_COLUMNS.join(', ')}.`)

  const names = ['entry_point', 'fn_name', 'function_name', 'function']
  const metadata = decoded(fields.metadata)
  const entry = (
    (isObject(given) && textIn(given, ...names)) ||
    textIn(fields, ...names) ||
    (isObject(metadata) ? textIn(metadata, 'func_name') : undefined)
  )
    ?.trim()
    .replace(/^Solution\(\)\./, '')
  if (entry && !/^[\p{L}_$][\p{L}\d_$]*$/u.test(entry))
    throw new BadTask('bad-tests', `"${entry}" is not a function's name.`)
  const tests = readTests(given, fields, entry)
  const compare = textIn(fields, 'compare') as ComparerName | undefined
  if (compare && !COMPARERS.includes(compare)) {
    throw new BadTask('bad-tests', `its "compare" is "${compare}". Use ${COMPARERS.join(', ')}, or give a "checker".`)
  }
  const starter = tests.style === 'stdio' ? undefined : starterOf(row, fields)
  return {
    tests,
    language: readLanguage(fields, tests, language),
    entry,
    starter,
    helpers: helpersOf(row, fields),
    compare,
    checker: textIn(fields, 'checker'),
  }
}
