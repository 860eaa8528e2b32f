import type { Any } from './wire.js'

/** Writes values as Node's `console.log` does, but always on one line. */
export function createInspect(): { inspect(value: unknown): string; format(...values: unknown[]): string } {
  function inspect(value: Any, depth = 0): string {
    if (typeof value === 'string') return `'${JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"')}'`
    if (typeof value === 'bigint') return `${value}n`
    if (typeof value === 'function') return '[Function]'
    if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value)
    if (value instanceof Date) return String(value.toJSON())
    if (value instanceof Error || value instanceof RegExp) return String(value)
    if (depth > 2) return Array.isArray(value) ? '[Array]' : '[Object]'
    const inner = (item: unknown): string => inspect(item, depth + 1)
    const list = (open: string, items: Any[], show: (item: Any) => string, close: string): string => {
      const shown = Array.from(items.slice(0, 100), show)
      if (items.length > 100) shown.push(`... ${items.length - 100} more items`)
      return shown.length > 0 ? `${open} ${shown.join(', ')} ${close}` : open + close
    }
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return list('[', value as Any[], inner, ']')
    if (value instanceof Set) return list(`Set(${value.size}) {`, [...value], inner, '}')
    if (value instanceof Map)
      return list(`Map(${value.size}) {`, [...value], (pair) => pair.map(inner).join(' => '), '}')
    const name = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object'
    const field = (key: string): string => `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : inner(key)}: ${inner(value[key])}`
    return list(name === 'Object' ? '{' : `${name} {`, Object.keys(value), field, '}')
  }

  const plain = (value: unknown): string => (typeof value === 'string' ? value : inspect(value))

  function format(...values: unknown[]): string {
    const [first, ...rest] = values
    if (typeof first !== 'string' || rest.length === 0) return values.map(plain).join(' ')
    const filled = first.replace(/%[sdifoO%]/g, (mark) => {
      if (mark === '%%' || rest.length === 0) return mark === '%%' ? '%' : mark
      const value = rest.shift()
      return mark === '%i' ? String(Number.parseInt(String(value), 10)) : plain(value)
    })
    return [filled, ...rest.map(plain)].join(' ')
  }

  return { inspect: (value) => inspect(value), format }
}
