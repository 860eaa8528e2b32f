// Reads a task's JavaScript: splits its tests into single ones, and takes the helpers from its prompt.
import { type AnyNode, parse } from 'acorn'
import type { Language } from '../jobs.js'
import { toScript } from './source.js'

export interface Suite {
  /** The body of an async function, which reports to `__test__`. */
  code: string
  names: string[]
}

type Definition = { name: string; value: AnyNode | null | undefined; statement: AnyNode }

const read = (script: string): AnyNode[] =>
  parse(script, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true }).body

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string'

const contains = (node: AnyNode, fits: (node: AnyNode) => boolean): boolean =>
  fits(node) || Object.values(node).some((part) => [part].flat().some((one) => isNode(one) && contains(one, fits)))

function definitionsOf(body: AnyNode[]): Definition[] {
  return body.flatMap((statement): Definition[] => {
    if (statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration') {
      return [{ name: statement.id!.name, value: statement, statement }]
    }
    if (statement.type !== 'VariableDeclaration') return []
    return statement.declarations.flatMap(({ id, init }) =>
      id.type === 'Identifier' ? [{ name: id.name, value: init, statement }] : [],
    )
  })
}

function functionOf(node: AnyNode | null | undefined): { arity: number; body: AnyNode[] } | undefined {
  if (!node || !('params' in node) || node.body.type !== 'BlockStatement') return undefined
  return { arity: node.params.length, body: node.body.body }
}

export function readSuite(source: string, language: Language, entry: string | null): Suite {
  const script = toScript(source, language)
  const body = read(script)
  const text = (node: AnyNode): string => script.slice(node.start, node.end)
  const calleeOf = (node: AnyNode): string => (node.type === 'CallExpression' ? text(node.callee) : '')
  const calls = (name: string): boolean => body.some((one) => contains(one, (node) => calleeOf(node) === name))

  const definitions = definitionsOf(body)
  const drivers = definitions.flatMap(({ name, value }) => {
    const found = functionOf(value)
    const isDriver = name === 'check' ? found?.arity === 1 : found?.arity === 0 && /^(?:test|main|run)/i.test(name)
    return isDriver ? [{ name, ...found! }] : []
  })
  // What the tests import from `assert`, and their own functions that assert, count as assertions.
  const asserting = new Set(
    [...script.matchAll(/([\w$]+|\{[^{}]*\})\s*=\s*require\(['"](?:node:)?assert/g)].flatMap(
      ([, names]) => names!.match(/[\w$]+/g) ?? [],
    ),
  ).add('assert')
  const isAssertion = (node: AnyNode): boolean => {
    // Compiled imports are called as `_assert2.default.equal` or `(0, _assert.equal)`.
    const callee = calleeOf(node).replace(/^0, /, '')
    return (
      node.type === 'ThrowStatement' ||
      /^(?:console\.assert$|_(?:node)?assert)/.test(callee) ||
      asserting.has(callee.split('.')[0]!)
    )
  }
  const inner = drivers.flatMap((driver) => definitionsOf(driver.body))
  for (let size = 0; size < asserting.size; ) {
    size = asserting.size
    for (const { name, value } of [...definitions, ...inner]) {
      const isHelper = value && 'params' in value && !drivers.some((driver) => driver.name === name)
      if (isHelper && contains(value, isAssertion)) asserting.add(name)
    }
  }

  const isTest = (node: AnyNode): boolean => !node.type.endsWith('Declaration') && contains(node, isAssertion)
  // A test in a function that is called at once is found inside it.
  const opened = (node: AnyNode): AnyNode[] => {
    const call = node.type === 'ExpressionStatement' ? node.expression : undefined
    return (call?.type === 'CallExpression' && functionOf(call.callee)?.body) || [node]
  }
  const tests = [...body.flatMap(opened), ...drivers.flatMap((driver) => driver.body)].filter(isTest)
  tests.sort((a, b) => a.start - b.start)
  let code = ''
  let from = 0
  for (const [at, node] of tests.entries()) {
    const work = node.type === 'ExpressionStatement' ? `__test__.watch(${at}, (${text(node.expression)}))` : text(node)
    code += `${script.slice(from, node.start)};if (__test__.begin(${at})) try { ${work} } `
    code += `catch (error) { __test__.fail(${at}, error) } finally { __test__.end(${at}) }`
    from = node.end
  }
  code += script.slice(from)
  // Some published rows define their tests and forget to call them.
  for (const { name, arity } of drivers.filter((driver) => !calls(driver.name) && driver.body.some(isTest))) {
    if (arity === 1 && entry === null)
      throw new Error('the tests define check(candidate), so the row needs "entry_point"')
    code += `\n;await ${name}(${arity === 1 ? entry : ''})`
  }
  return { code, names: tests.map((node) => text(node).replace(/\s+/g, ' ').slice(0, 200)) }
}

/** A script that makes the prompt's helpers global, so that the reply may declare them again. */
export function readHelpers(prelude: string, language: Language, targets: string[]): string {
  let script: string
  let body: AnyNode[]
  try {
    script = toScript(prelude, language)
    body = read(script)
  } catch {
    return ''
  }
  const definitions = definitionsOf(body)
  const stubs = definitions.filter(({ name, value }) => targets.includes(name) || functionOf(value)?.body.length === 0)
  const kept = body.filter((node) => !stubs.some(({ statement }) => statement === node))
  const names = definitions.filter(({ statement }) => kept.includes(statement)).map(({ name }) => name)
  const code = kept.map((node) => script.slice(node.start, node.end)).join(';\n')
  return code && `(() => {${code}\n;Object.assign(globalThis, { ${names.join(', ')} })})()`
}
