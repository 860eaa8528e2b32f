// Compares two JSON texts field by field. A field is a single value, or an empty list or object.
import type { Json } from '@rlvr/core'

interface Comparison {
  isEqual: boolean
  /** The correct fields, over all that either side has. So an extra field costs as much as a missing one. */
  share: number
  /** Paths such as `slots.city` and `items[0]`. The whole value is `$`. */
  wrong: string[]
  missing: string[]
  extra: string[]
}

const MAX_PATHS = 20
const MAX_PATH_LENGTH = 200

const isNested = (value: Json): value is Json[] | Record<string, Json> => typeof value === 'object' && value !== null

const sizeOf = (value: Json): number =>
  (isNested(value) && Object.values(value).reduce<number>((sum, child) => sum + sizeOf(child), 0)) || 1

/** By the step that leads to each from its parent's path. */
function childrenOf(value: Json[] | Record<string, Json>): Map<string, Json> {
  if (Array.isArray(value)) return new Map(value.map((child, at) => [`[${at}]`, child]))
  return new Map(
    Object.entries(value).map(([marked, child]) => {
      const key = marked.slice(1)
      return [/^[\p{L}\p{N}_-]+$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`, child]
    }),
  )
}

export function compareFields(answer: string, reference: string): Comparison {
  const paths = { wrong: [] as string[], missing: [] as string[], extra: [] as string[] }
  let [correct, faulty] = [0, 0]
  function fault(kind: keyof typeof paths, path: string, size: number): void {
    faulty += size
    if (paths[kind].length < MAX_PATHS) paths[kind].push(path.replace(/^\./, '').slice(0, MAX_PATH_LENGTH) || '$')
  }
  function visit(given: Json, wanted: Json, path: string): void {
    if (!isNested(given) || !isNested(wanted) || Array.isArray(given) !== Array.isArray(wanted)) {
      if (given === wanted) correct++
      else fault('wrong', path, Math.max(sizeOf(given), sizeOf(wanted)))
      return
    }
    const [has, needs] = [childrenOf(given), childrenOf(wanted)]
    if (has.size + needs.size === 0) correct++
    for (const [step, child] of needs) {
      if (has.has(step)) visit(has.get(step)!, child, path + step)
      else fault('missing', path + step, sizeOf(child))
    }
    for (const [step, child] of has) if (!needs.has(step)) fault('extra', path + step, sizeOf(child))
  }
  visit(parseExactly(answer), parseExactly(reference), '')
  return { isEqual: faulty === 0, share: correct / (correct + faulty), ...paths }
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?/g

/**
 * Numbers become text in one spelling, so that 1.50 equals 1.5 and integers past 2^53 stay apart.
 * A first letter tells them from strings and keys.
 */
function tagged(token: string, sign: string, whole?: string, fraction = '', power = '0'): string {
  if (whole === undefined) return `"s${token.slice(1)}`
  const digits = `${whole}${fraction}`.replace(/^0+/, '')
  const kept = digits.slice(0, [...digits].findLastIndex((digit) => digit !== '0') + 1)
  return kept ? `"n${sign}${kept}e${Number(power) - fraction.length + digits.length - kept.length}"` : '"n0"'
}

const parseExactly = (json: string): Json => JSON.parse(json.replace(STRING_OR_NUMBER, tagged))
