import { createAssert } from './assert.js'
import { createInspect } from './inspect.js'
import { seedRandom } from './node.js'
import { createRemote } from './remote.js'
import type { Any, Host } from './wire.js'

/** The tests' side: their globals, and `__test__`, through which each test reports to the host. */
export function judge(host: Host): Host {
  const reply = createRemote(host)
  const { inspect } = createInspect()
  let current = -1

  const report = (at: number, status: string, message: string): void =>
    void host('fail', JSON.stringify([at, status, message.slice(0, 1000)]))
  const wrong = (otherwise: string): void =>
    report(current, 'wrong-answer', reply.last.length > 0 ? `got ${inspect(reply.last[0]).slice(0, 200)}` : otherwise)
  const assert = createAssert(inspect, (error) => wrong(error.message))

  const __test__ = {
    begin(at: number): boolean {
      current = at
      reply.last = []
      return host('begin') !== undefined
    },
    fail: (at: number, error: unknown): void => report(at, 'runtime-error', inspect(error)),
    end(at: number): void {
      current = -1
      host('end', String(at))
    },
    watch(at: number, value: unknown): void {
      if (value instanceof Promise) value.catch((error) => __test__.fail(at, error))
    },
  }

  /** Compares with a value from JSON, which has no sets, maps, big integers or `undefined`. */
  function same(got: Any, wanted: Any, tolerance: number): boolean {
    if (Array.isArray(wanted)) {
      const has = (item: unknown): boolean => [...got].some((one) => same(one, item, tolerance))
      if (got instanceof Set) return got.size === wanted.length && wanted.every(has)
      const isList = (Array.isArray(got) || ArrayBuffer.isView(got)) && (got as Any).length === wanted.length
      return isList && wanted.every((item, at) => same((got as Any)[at], item, tolerance))
    }
    if (typeof wanted === 'object' && wanted !== null) {
      if (typeof got !== 'object' || got === null || Array.isArray(got) || got instanceof Set) return false
      const own = got instanceof Map ? Object.fromEntries(got) : { ...got }
      const keys = Object.keys(wanted)
      const fits = (key: string): boolean => Object.hasOwn(own, key) && same(own[key], wanted[key], tolerance)
      return Object.keys(own).length === keys.length && keys.every(fits)
    }
    if (typeof got === 'bigint') return String(got) === String(wanted)
    if (typeof got !== 'number' || typeof wanted !== 'number') return (got ?? null) === wanted
    return Math.abs(got - wanted) <= tolerance * (Number.isInteger(wanted) ? 1 : Math.max(1, Math.abs(wanted)))
  }

  const solution = new Proxy({}, { get: (_, name) => (name === '__esModule' ? false : reply.named(String(name))) })
  function require(name: string): unknown {
    if (/^(?:node:)?assert(?:\/strict)?$/.test(name)) return name.endsWith('strict') ? assert.strict : assert
    if (/^\.\/solution(?:\.\w+)?$/.test(name)) return solution
    throw new Error(`the tests require '${name}', and the sandbox has only 'assert'`)
  }
  const quiet = (): void => {}
  const module = { exports: {} }
  Object.assign(globalThis, {
    __test__,
    __same__: (got: unknown, tolerance: number, ...wanted: unknown[]) =>
      wanted.some((one) => same(got, one, tolerance)),
    assert,
    // Node's own only prints, so a runner that trusts the exit code passes every reply.
    console: {
      assert: (holds: unknown) => holds || wrong('failed'),
      log: quiet,
      error: quiet,
      warn: quiet,
      info: quiet,
    },
    require: Object.assign(require, { main: module }),
    module,
    exports: module.exports,
  })
  seedRandom(123456789)

  function forward(name: string): void {
    Object.defineProperty(globalThis, name, {
      configurable: true,
      get: () => reply.named(name),
      set: (value) => Object.defineProperty(globalThis, name, { value, writable: true }),
    })
  }

  // The reply must not supply what decides a test.
  const reserved = /^(?:assert|__|(?:expect|describe|it|test|process|Buffer|structuredClone|setTimeout|_)$)/
  return (operation, text) => {
    if (operation === 'callback') return reply.callBack(text!)
    for (const name of JSON.parse(text!)) {
      if (operation === 'targets' || !(name in globalThis || reserved.test(name))) forward(name)
    }
    return undefined
  }
}
