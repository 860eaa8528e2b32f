import type { Any } from './wire.js'

/** Node's `assert`. `onFailure` hears of each failure before it is thrown, so that no `catch` can hide one. */
export function createAssert(inspect: (value: unknown) => string, onFailure: (error: Error) => void): Any {
  function equal(a: Any, b: Any, strict: boolean): boolean {
    // biome-ignore lint/suspicious/noDoubleEquals: the loose assertions are defined by it
    return Object.is(a, b) || (!strict && a == b)
  }

  function deepEqual(a: Any, b: Any, strict: boolean): boolean {
    const [isObject, other] = [a, b].map((value) => typeof value === 'object' && value !== null)
    if (!isObject || !other) return isObject === other && equal(a, b, strict)
    if (a === b) return true
    const [kind, otherKind] = [a, b].map((value) => Object.prototype.toString.call(value))
    if (kind !== otherKind || (Array.isArray(a) && a.length !== b.length)) return false
    if (a instanceof Date) return Object.is(a.getTime(), b.getTime())
    if (a instanceof RegExp || a instanceof Error) return String(a) === String(b)
    if (a instanceof Set || a instanceof Map) {
      const unmatched: unknown[] = [...b]
      const claim = (item: unknown): boolean => {
        const at = unmatched.findIndex((one) => deepEqual(item, one, strict))
        return at >= 0 && unmatched.splice(at, 1).length > 0
      }
      return a.size === b.size && [...a].every(claim)
    }
    const [keys, otherKeys] = [Object.keys(a), new Set(Object.keys(b))]
    return (
      keys.length === otherKeys.size && keys.every((key) => otherKeys.has(key) && deepEqual(a[key], b[key], strict))
    )
  }

  function demand(holds: unknown, message: unknown, otherwise: () => string): void {
    if (holds) return
    const error = Object.assign(new Error(message === undefined ? otherwise() : String(message)), {
      name: 'AssertionError',
    })
    onFailure(error)
    throw error
  }

  function matches(error: Any, wanted: Any): boolean {
    if (wanted instanceof RegExp) return wanted.test(String(error))
    if (typeof wanted === 'function') {
      const isClass = wanted === Error || wanted.prototype instanceof Error
      return isClass ? error instanceof wanted || error?.name === wanted.name : wanted(error) === true
    }
    if (typeof wanted !== 'object' || wanted === null) return true
    const keys = wanted instanceof Error ? ['name', 'message'] : Object.keys(wanted)
    return keys.every((key) =>
      wanted[key] instanceof RegExp ? wanted[key].test(error?.[key]) : deepEqual(error?.[key], wanted[key], true),
    )
  }

  function build(isStrict: boolean): Any {
    const ok = (value: unknown, message?: string): void => demand(value, message, () => `got ${inspect(value)}`)
    const comparison =
      (same: typeof equal, strict: boolean, wanted: boolean) =>
      (got: unknown, other: unknown, message?: string): void =>
        demand(same(got, other, strict) === wanted, message, () => `got ${inspect(got)}`)
    const threw = (errors: unknown[], wanted: unknown): void =>
      demand(errors.length > 0 && matches(errors[0], wanted), undefined, () =>
        errors.length > 0 ? `threw ${inspect(errors[0])}` : 'threw nothing',
      )
    return Object.assign((value: unknown, message?: string) => ok(value, message), {
      ok,
      equal: comparison(equal, isStrict, true),
      notEqual: comparison(equal, isStrict, false),
      strictEqual: comparison(equal, true, true),
      notStrictEqual: comparison(equal, true, false),
      deepEqual: comparison(deepEqual, isStrict, true),
      notDeepEqual: comparison(deepEqual, isStrict, false),
      deepStrictEqual: comparison(deepEqual, true, true),
      notDeepStrictEqual: comparison(deepEqual, true, false),
      match: (text: string, pattern: RegExp, message?: string) =>
        demand(typeof text === 'string' && pattern.test(text), message, () => `got ${inspect(text)}`),
      fail: (message?: string) => demand(false, message, () => 'failed'),
      doesNotThrow: (work: () => unknown) => void work(),
      throws(work: () => unknown, wanted?: unknown): void {
        const errors: unknown[] = []
        try {
          work()
        } catch (error) {
          errors.push(error)
        }
        threw(errors, wanted)
      },
      rejects: (work: Any, wanted?: unknown): Promise<void> =>
        Promise.resolve(typeof work === 'function' ? work() : work).then(
          () => threw([], wanted),
          (error) => threw([error], wanted),
        ),
    })
  }

  const strict = build(true)
  return Object.assign(build(false), { strict: Object.assign(strict, { strict }) })
}
