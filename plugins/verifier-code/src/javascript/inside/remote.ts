import { type Any, createWire, type Host } from './wire.js'

export interface Reply {
  /** What the reply defines under this name. */
  named(name: string): unknown
  /** Serves the reply's call of a function that a test passed in. */
  callBack(request: string): string
  /** The result of the last call, if there was one. */
  last: unknown[]
}

/** The reply, as the tests see it: plain data, or stand-ins that forward to its instance and equal only themselves. */
export function createRemote(host: Host): Reply {
  const handles = new Map<unknown, number | string>()
  const remotes = new Map<number | string, Any>()
  const built = new Set<unknown>()
  const callbacks: unknown[] = []
  // A test that expects plain data may call one of these, as in `f(x).every(isEven)`.
  const plainMethods = new Set(
    [Array, String, Number, Set, Map, RegExp, Object].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
  )
  const methodNames = new Map<unknown, string>()
  const refuse = (): never => {
    throw new TypeError("the result is an object of the reply's own, where the test expects plain data")
  }

  /** Tells the host what an object that the tests did not build has said. */
  function saw(owner: unknown, value: unknown, method?: string): void {
    if (value === undefined || handles.has(value) || built.has(owner)) return
    const isScalar = typeof value === 'boolean' || typeof value === 'number'
    host('saw', JSON.stringify([handles.get(owner) ?? -1, isScalar && value, ...(isScalar && method ? [method] : [])]))
  }

  function remote(handle: number | string, isCallable: boolean): Any {
    if (remotes.has(handle)) return remotes.get(handle)
    function get(key: string | symbol): unknown {
      if (key === Symbol.toPrimitive) return () => "[the reply's object]"
      if (key === Symbol.hasInstance) return (value: unknown) => handles.has(value) && ask('instanceof', proxy, value)
      if (key === Symbol.iterator) return () => ask('iterate', proxy)
      if (typeof key === 'symbol' || key === 'then' || key === 'toJSON') return undefined
      const value = ask('get', proxy, key)
      if (typeof value === 'function') methodNames.set(value, key)
      else saw(proxy, value)
      return value
    }
    // biome-ignore lint/complexity/useArrowFunction: only a function can stand in for a class
    const proxy: Any = new Proxy(isCallable ? function () {}.bind(null) : {}, {
      get: (_, key) => get(key),
      set: (_, key, value) => Boolean(ask('set', proxy, String(key), value)),
      has: (_, key) => Boolean(ask('has', proxy, String(key))),
      ownKeys: () => [...new Set(Array.from(ask('keys', proxy), String))],
      getOwnPropertyDescriptor: (_, key) => ({ value: get(key), enumerable: true, configurable: true, writable: true }),
      apply(_, self, args) {
        reply.last = []
        const name = typeof self === 'object' && !built.has(self) ? (methodNames.get(proxy) ?? 'equals') : undefined
        const isTests = (arg: unknown): boolean => typeof arg === 'function' && !handles.has(arg)
        if (name && plainMethods.has(name) && args.some(isTests)) refuse()
        const value = ask('call', proxy, handles.has(self) ? self : undefined, args)
        if (name) saw(self, value, args.length > 0 && typeof value !== 'string' ? name : undefined)
        reply.last = [value]
        return value
      },
      construct(_, args) {
        const value = ask('construct', proxy, args)
        built.add(value)
        return value
      },
    })
    handles.set(proxy, handle)
    remotes.set(handle, proxy)
    return proxy
  }

  const newTable = createWire({
    export(value) {
      if (handles.has(value)) return ['yours', handles.get(value)]
      return typeof value === 'function' ? ['mine', callbacks.push(value) - 1] : undefined
    },
    resolve: (tag, [handle, isCallable]) =>
      tag === 'yours' ? callbacks[Number(handle)] : remote(Number(handle), isCallable === true),
    // Data must not pose as a type with methods, or hide those of the test's own class.
    admits: (target, key, value) =>
      typeof value !== 'function' || !(key in target || plainMethods.has(key) || key === 'then' || key === 'toJSON'),
  })

  function ask(operation: string, ...args: unknown[]): Any {
    const table = newTable()
    const answer = host('ask', JSON.stringify([operation, ...table.pack(args)]))
    let kind: unknown
    let value: unknown
    try {
      const message = JSON.parse(answer!)
      kind = message[0]
      value = table.unpack(message[1], message[2])
    } catch {
      host('garbled')
      throw new Error('the reply has ended')
    }
    if (kind === 'throw') throw value
    return kind === 'resolve' ? Promise.resolve(value) : kind === 'reject' ? Promise.reject(value) : value
  }

  const reply: Reply = {
    last: [],
    named: (name) => ask('value', remote(name, true)),
    callBack(request) {
      const table = newTable()
      const [root, entries] = JSON.parse(request)
      const [target, args] = table.unpack(root, entries)
      try {
        if (!callbacks.includes(target)) throw new TypeError('not a callback')
        return JSON.stringify(['return', ...table.pack(Reflect.apply(target, undefined, args))])
      } catch (error) {
        return JSON.stringify(['throw', ...table.pack(error)])
      }
    },
  }
  return reply
}
