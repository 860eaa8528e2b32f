// Makes a runner's programs and tests from a row and a reply's code.
import { LosslessNumber } from 'lossless-json'
import type { Language, TestsJob } from './jobs.js'
import { type Call, type Problem, sourceOf } from './problem.js'
import { defines } from './reply.js'

const DEFINITION = /^(?:export )?(?:async )?(def|class|function\*?|const|let|var) +([\p{L}\d_$]+)/gmu
const CALLED = /(?<![.\p{L}\d_$])([\p{L}_$][\p{L}\d_$]{0,99}) ?\(/gu
const CLASS_NAME =
  /\b(?:class(?: called| named)?|[Ww]rite|[Ii]mplement|[Cc]reate|[Dd]efine)(?: an?| the)? [`*'"]{0,2}([A-Z]\w{0,99})|\b([A-Z]\w{0,99})[`*'"]{0,2} class\b/g
/** What sites that test a `class Solution` import for their users. `builtins` takes `pow` back from `math`. */
const SITE_IMPORTS = [
  'string',
  'collections',
  'heapq',
  'bisect',
  'copy',
  'math',
  'itertools',
  'functools',
  'operator',
  'typing',
  'builtins',
]
  .map((name) => `from ${name} import *\n`)
  .join('')
  .concat('import bisect, collections, functools, heapq, itertools, math, operator, random, re, string, sys\n')
const CALLS_METHOD = /\b[A-Z]\w{0,99}\.\w/
const NOT_CALLS = new Set('assert not and or in is if for while function return'.split(' '))
const PYTHON_BUILT_INS = new Set(
  (
    'abs all any bin bool chr complex dict divmod filter float format frozenset hash hex int isinstance len list map ' +
    'max min next oct ord pow range reversed round set sorted str sum tuple type zip'
  ).split(' '),
)

const indentOf = (line: string): string => /^[ \t]*/.exec(line)![0]
const indented = (lines: string[], by: string): string => lines.map((line) => by + line).join('\n')

function dedented(code: string): string {
  const lines = code.split('\n')
  const indent = indentOf(lines.find((line) => line.trim()) ?? '')
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join('\n')
}

export const wholePrograms = (texts: string[], language: Language): string[] =>
  language === 'python' ? texts.map(dedented) : texts

function bodyIndent(starter: string): string {
  const lines = starter.trimEnd().split('\n')
  const head = lines.findLastIndex((line) => /^[ \t]*(?:async )?def /.test(line))
  const docstring = lines.slice(head + 1).find((line) => /^[ \t]+r?(?:"""|''')/.test(line))
  return docstring ? indentOf(docstring) : `${indentOf(lines[head] ?? '')}    `
}

/** Extractors trim a reply, so a body's first line may have lost the indent that its others have. */
function pythonBodies(code: string, starter: string): string[] {
  const indent = bodyIndent(starter)
  const lines = code.replace(/^(?:[ \t]*\n)+/, '').split('\n')
  const [first = '', ...rest] = lines
  const own = indentOf(first) ? [''] : [...new Set([indent, '  ', '\t'])]
  const forms = own.map((by) => [by + first, ...rest].join('\n'))
  const moved = forms.map((form) => indented(dedented(form).split('\n'), indent))
  const bodies = indentOf(first) ? [...forms, ...moved] : [forms[0]!, indented(lines, indent), ...moved]
  return bodies.map((body) => starter + body)
}

function readings(code: string, language: Language, starter: string | undefined, targets: string[]): string[] {
  const whole = language === 'python' ? dedented(code) : code
  if (!starter) return [whole]
  const bodies = language === 'python' ? pythonBodies(code, starter) : [`${starter}${code}\n}`, starter + code]
  // A body may have a variable or an inner function of its function's name, but then it returns at its top level.
  const isWhole = defines(whole, [...targets, 'Solution'], language !== 'python') || /^(?:def|class) /m.test(whole)
  const isMethod = language === 'python' && /^class Solution\b/m.test(starter) && /^def \w+\(self\b/.test(whole)
  if (isMethod) return [`class Solution:\n${indented(whole.split('\n'), '    ')}`]
  return isWhole ? [whole, ...bodies] : [...bodies, whole]
}

export function literal(value: unknown, language: Language): string {
  const isPython = language === 'python'
  if (value instanceof LosslessNumber) return isPython || /[.e]/i.test(value.value) ? value.value : `${value.value}n`
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, language)).join(', ')}]`
  if (typeof value === 'object' && value !== null) {
    const key = (name: string): string => (isPython || name !== '__proto__' ? JSON.stringify(name) : '["__proto__"]')
    const pairs = Object.entries(value).map(([name, item]) => `${key(name)}: ${literal(item, language)}`)
    return `{${pairs.join(', ')}}`
  }
  if (isPython && (value === null || typeof value === 'boolean'))
    return value === null ? 'None' : value ? 'True' : 'False'
  return JSON.stringify(value)
}

const callOf = (test: Call, entry: string | undefined, language: Language): string =>
  'call' in test ? test.call : `${entry}(${literal(test.args, language).slice(1, -1)})`

function assertionOf(test: Call, entry: string | undefined, language: Language, tolerance: number): string {
  const call = callOf(test, entry, language)
  if ('call' in test && typeof test.expected === 'string') {
    return language === 'python'
      ? `assert (${call}) == (${test.expected})`
      : `assert.deepStrictEqual((${call}), (${test.expected}));`
  }
  const wanted = literal('call' in test ? [test.expected] : test.expected, language).slice(1, -1)
  // A function may be async, and its result is what counts.
  return language === 'python'
    ? `assert __same__(${call}, ${tolerance}, ${wanted})`
    : `assert(__same__(await ${call}, ${tolerance}, ${wanted}));`
}

export const testNames = ({ tests, entry }: Problem, language: Language): string[] | undefined =>
  tests.style === 'calls' ? tests.calls.map((test) => callOf(test, entry, language).slice(0, 200)) : undefined

export interface Names extends Pick<TestsJob, 'entry' | 'targets' | 'classes'> {
  /** By which to find the reply's code. */
  sought: string[]
}

/** Works out which names are the reply's to define. */
export function namesOf({ tests, entry: given, starter = '' }: Problem, reference = '', question = ''): Names {
  const source = sourceOf(tests)
  const own = new Set([...source.matchAll(DEFINITION)].map((found) => found[2]))
  const called = [...new Set([...source.matchAll(CALLED)].map((found) => found[1]!))].filter(
    (name) => !NOT_CALLS.has(name) && !own.has(name),
  )
  const [inStarter, inReference] = [[...starter.matchAll(DEFINITION)], [...reference.matchAll(DEFINITION)]]
  const entry = given ?? inStarter.at(-1)?.[2] ?? null
  const solved = starter ? [] : inReference.map((found) => found[2]!).filter((name) => called.includes(name))
  const unusual = called.filter((name) => !PYTHON_BUILT_INS.has(name))
  // A task may ask for a function with a built-in's name, such as `sum`.
  const known = entry ? [entry, ...solved] : solved
  const targets = known.length > 0 || unusual.length > 0 || CALLS_METHOD.test(source) ? known : called.slice(0, 1)
  const declared = [...inStarter, ...inReference].flatMap(([, kind, name]) => (kind === 'class' ? [name!] : []))
  const defined = [...inStarter, ...inReference].map((found) => found[2])
  const named = [...[...question.matchAll(CLASS_NAME)].map(([, ...names]) => names.join('')), ...targets].filter(
    (name) => /^[A-Z]/.test(name) && !defined.includes(name) && !own.has(name) && !source.includes(`import ${name}`),
  )
  const sought = targets.length > 0 ? targets : unusual
  return {
    entry,
    targets,
    classes: [...declared, ...named].filter((name) => name !== 'Solution' && !own.has(name)),
    sought,
  }
}

/** What a starter takes for granted: a site's imports, and classes such as `ListNode` that it shows in a comment. */
function providedBy({ tests, starter = '' }: Problem): string {
  const commented = (starter.match(/^# ?class \w.*(?:\n# .*)+/gm) ?? []).map((block) => block.replace(/^# ?/gm, ''))
  const isFromSite = tests.style === 'calls' || /^class Solution\b/m.test(starter)
  return [isFromSite ? SITE_IMPORTS : '', ...commented].filter(Boolean).join('\n')
}

export function assemble(
  problem: Problem,
  texts: string[],
  { language, sought, tolerance }: { language: Language; sought: string[]; tolerance: number },
): Pick<TestsJob, 'programs' | 'prelude' | 'tests' | 'provided' | 'setup'> {
  const { tests, starter, entry, helpers } = problem
  const isPython = language === 'python'
  const closing = !isPython ? '}' : starter?.trimEnd().endsWith(':') ? `${bodyIndent(starter)}pass\n` : ''
  const calls = tests.style === 'calls' ? tests.calls : []
  return {
    programs: [...new Set(texts.flatMap((code) => readings(code, language, starter, sought)))],
    prelude: [isPython && helpers, starter && starter + closing].filter(Boolean).join('\n'),
    provided: providedBy(problem),
    setup: tests.style === 'assertions' ? tests.setup : '',
    tests:
      tests.style === 'assertions'
        ? tests.source
        : calls.map((test) => assertionOf(test, entry, language, tolerance)).join('\n'),
  }
}
