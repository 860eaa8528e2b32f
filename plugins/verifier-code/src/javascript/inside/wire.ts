// Each function in this folder is sent into QuickJS as source, so it may use only the others that are sent with it.

// biome-ignore lint/suspicious/noExplicitAny: this code handles whatever a program makes
export type Any = any

export type Host = (operation: string, text?: string) => string | undefined

/** What the judge and the candidate each do with values that are not plain. */
export interface Side {
  /** The wire form of a value that is not to be copied. */
  export(value: object): Any[] | undefined
  resolve(tag: string, parts: Any[]): unknown
  admits(target: object, key: string, value: unknown): boolean
}

/** The changeable values of one request and its reply. */
export interface Table {
  pack(value: unknown): [Any, Any[]]
  unpack(root: Any, entries: Any[]): Any
}

/**
 * Typed plain data as JSON: a scalar stands for itself, and any other value is `[tag, ...parts]`. What can change lies
 * in a table and is named by its place, which keeps sharing and cycles, and lets a reply change a call's arguments.
 */
export function createWire(side: Side): () => Table {
  const typed: Record<string, Any> = Object.create(null)
  for (const name of 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64 BigUint64'.split(
    ' ',
  )) {
    typed[`${name}Array`] = Reflect.get(globalThis, `${name}Array`)
  }
  const tagOf = (value: Any): string => {
    if (Array.isArray(value)) return 'array'
    if (ArrayBuffer.isView(value)) return Object.keys(typed).find((name) => value instanceof typed[name]) ?? 'object'
    return value instanceof Map ? 'map' : value instanceof Set ? 'set' : 'object'
  }
  const make = ([tag, ...items]: Any[]): object => {
    if (typed[tag]) return new typed[tag](items.length)
    return tag === 'array' ? [] : tag === 'map' ? new Map() : tag === 'set' ? new Set() : {}
  }

  return () => {
    const objects: Any[] = []
    const places = new Map<object, number>()
    let received: Any[] = []

    function place(value: object): number {
      if (!places.has(value)) places.set(value, objects.push(value) - 1)
      return places.get(value)!
    }

    function encode(value: Any): Any {
      const type = typeof value
      if (value === null || type === 'string' || type === 'boolean') return value
      if (Object.is(value, -0)) return ['number', '-0']
      if (type === 'number' && Number.isFinite(value)) return value
      if (type !== 'object' && type !== 'function') return [type, String(value)]
      const exported = side.export(value)
      if (exported) return exported
      if (value instanceof Date) return ['date', encode(value.getTime())]
      if (value instanceof RegExp) return ['regexp', value.source, value.flags]
      if (value instanceof Error) return ['error', String(value.name), String(value.message).slice(0, 1000)]
      if ([Number, String, Boolean].some((kind) => value instanceof kind)) return encode(value.valueOf())
      return ['@', place(value)]
    }

    function entryOf(value: Any): Any[] {
      const tag = tagOf(value)
      const items = tag === 'object' ? Object.entries(value).flat() : tag === 'map' ? [...value].flat() : value
      return [tag].concat(Array.from(items, encode))
    }

    function decode(value: Any): Any {
      if (value === null || typeof value !== 'object') return value
      const [tag, first, second] = value
      if (tag === '@') return objects[Number(first)]
      if (tag === 'undefined') return undefined
      if (tag === 'number') return Number(first)
      if (tag === 'bigint') return BigInt(first)
      if (tag === 'symbol') return Symbol(first)
      if (tag === 'date') return new Date(Number(decode(first)))
      if (tag === 'regexp') return new RegExp(first, second)
      if (tag !== 'error') return side.resolve(tag, value.slice(1))
      const known = [TypeError, RangeError, SyntaxError, ReferenceError].find(({ name }) => name === first)
      return known ? new known(second) : Object.defineProperty(new Error(second), 'name', { value: String(first) })
    }

    function fill(target: Any, entry: Any[]): void {
      const tag = tagOf(target)
      if (tag !== entry[0]) throw new TypeError('a value changed its type')
      const items = entry.slice(1).map(decode)
      if (tag === 'array') target.length = 0
      else if (tag === 'object') for (const key of Object.keys(target)) delete target[key]
      else if (!typed[tag]) target.clear()
      for (let at = 0; at < items.length; at++) {
        if (tag === 'set') target.add(items[at])
        else if (tag === 'map') target.set(items[at], items[++at])
        else if (tag !== 'object') target[at] = items[at]
        else {
          const [key, value] = [String(items[at]), items[++at]]
          const property = { value, enumerable: true, writable: true, configurable: true }
          if (side.admits(target, key, value)) Object.defineProperty(target, key, property)
        }
      }
    }

    return {
      pack(value) {
        const root = encode(value)
        const entries: Any[] = []
        // The table grows while it is walked, so a long linked list needs no recursion.
        for (let at = 0; at < objects.length; at++) {
          const entry = entryOf(objects[at])
          entries.push(at < received.length && JSON.stringify(entry) === JSON.stringify(received[at]) ? null : entry)
        }
        return [root, entries]
      },
      unpack(root, entries) {
        for (const entry of entries.slice(objects.length)) place(make(entry))
        for (const [at, entry] of entries.entries()) if (entry) fill(objects[at], entry)
        received = entries
        return decode(root)
      },
    }
  }
}
