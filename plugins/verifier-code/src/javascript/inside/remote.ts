import type { Any, createWire, Host } from './wire.js'

export interface Reply {
  /** What the reply defines under this name. */
  named(name: string): unknown
  /** Serves the reply's call of a function that a test passed in. */
  callBack(request: string): string
  /** The result of the last call, if there was one. */
  last: unknown[]
}

/** The reply, as the tests see it: plain data, or stand-ins that forward to its instance and equal only themselves. */
export function createRemote(host: Host, wire: typeof createWire): Reply {
  const handles = new Map<unknown, number | string>()
  const remotes = new Map<number | string, Any>()
  const built = new Set<unknown>()
  const callbacks: unknown[] = []
  // A test that expects plain data may pass the expected value to one of these, as in `f(x).includes(3)`.
  const plainMethods = new Set(
    [Array, String, Number, Set, Map, RegExp, Object].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
  )
  for (const name of 'push pop shift unshift add set get delete'.split(' ')) plainMethods.delete(name)
  const refuse = (): never => {
    throw new TypeError("the result is an object of the reply's own, where the test expects plain data")
  }

  function remote(handle: number | string, isCallable: boolean): Any {
    if (remotes.has(handle)) return remotes.get(handle)
    function get(key: string | symbol): unknown {
      if (key === Symbol.toPrimitive) return () => "[the reply's object]"
      if (key === Symbol.hasInstance) return (value: unknown) => handles.has(value) && ask('instanceof', proxy, value)
      if (key === Symbol.iterator) return () => ask('iterate', proxy)
      if (typeof key === 'symbol' || key === 'then' || key === 'toJSON') return undefined
      const value = ask('get', proxy, key)
      if (typeof value !== 'function' || !plainMethods.has(key) || built.has(proxy)) return value
      return (...args: unknown[]) => (args.length > 0 ? refuse() : ask('call', value, proxy, []))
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
        const value = ask('call', proxy, handles.has(self) ? self : undefined, args)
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

  const newTable = wire({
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
