import { createNode } from './node.js'
import { type Any, createWire, type Host } from './wire.js'

/** The candidate's side. The reply's code can change all of this, so the judge trusts nothing that it says. */
export function guest(host: Host): Host {
  const loop = createNode(host)
  const { stringify, parse } = JSON
  // Only `eval` sees the reply's top-level `const`
  const { eval: evaluate, module, require } = globalThis as Any
  const handles = new Map<unknown, number>()
  const kept: unknown[] = []
  const callbacks = new Map<unknown, number>()
  const copied = [Array, Map, Set, Date, RegExp, Error, Number, String, Boolean]

  function isData(value: Any): boolean {
    if (ArrayBuffer.isView(value) || copied.some((kind) => value instanceof kind)) return true
    const prototype = Object.getPrototypeOf(value)
    const isMethod = (item: unknown): boolean => typeof item === 'function' && !callbacks.has(item)
    return (prototype === null || prototype === Object.prototype) && !Object.values(value).some(isMethod)
  }

  function find(name: string): unknown {
    try {
      return evaluate(name)
    } catch {
      const exported = module.exports[name] ?? module.exports.default ?? module.exports
      if (name in module.exports || typeof exported === 'function') return exported
      return host('missing', name)
    }
  }

  const newTable = createWire({
    export(value) {
      if (callbacks.has(value)) return ['yours', callbacks.get(value)]
      if (isData(value)) return undefined
      if (!handles.has(value)) handles.set(value, kept.push(value) - 1)
      return ['mine', handles.get(value), typeof value === 'function']
    },
    resolve(tag, [handle]) {
      if (tag === 'yours') return typeof handle === 'string' ? find(handle) : kept[handle]
      const callback = (...args: unknown[]): unknown => {
        const table = newTable()
        const [kind, root, entries] = parse(host('callback', stringify(table.pack([callback, args])))!)
        const value = table.unpack(root, entries)
        if (kind === 'throw') throw value
        return value
      }
      callbacks.set(callback, handle)
      return callback
    },
    admits: () => true,
  })

  const operations: Record<string, (...args: Any[]) => unknown> = {
    value: (target) => target,
    call: (target, self, args) => Reflect.apply(target, self, args),
    construct: (target, args) => Reflect.construct(target, args),
    get: (target, key) => target[key],
    set: (target, key, value) => Reflect.set(target, key, value),
    has: (target, key) => key in target,
    keys: (target) => Object.keys(target),
    iterate: (target) => target[Symbol.iterator](),
    instanceof: (target, value) => value instanceof target,
  }
  Object.assign(globalThis, {
    structuredClone: (value: unknown) =>
      newTable().unpack(...(parse(stringify(newTable().pack(value))) as [Any, Any[]])),
  })

  function settle(promise: Promise<unknown>): [string, unknown] {
    let outcome: [string, unknown] | undefined
    const record = (kind: string) => (value: unknown) => {
      outcome = [kind, value]
    }
    promise.then(record('resolve'), record('reject'))
    loop(() => outcome !== undefined)
    return outcome ?? ['reject', new Error('the promise never settles')]
  }

  function answer(request: string): string {
    const [operation, root, entries] = parse(request)
    const table = newTable()
    const args = table.unpack(root, entries)
    let outcome: [string, unknown]
    try {
      const value = operations[operation]!(...args)
      outcome = value instanceof Promise ? settle(value) : ['return', value]
    } catch (error) {
      // The engine's own errors, such as for memory, end the candidate.
      if (error === null || /^InternalError: (?!stack)/.test(error instanceof Error ? String(error) : '')) throw error
      outcome = ['throw', error]
    }
    return stringify([outcome[0], ...table.pack(outcome[1])])
  }

  return (operation, request) => {
    if (operation === 'ask') return answer(request!)
    if (operation === 'start') require.main = module
    else loop(() => false)
    return undefined
  }
}
