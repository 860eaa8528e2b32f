// Joins graphs for sampling, where a run's fixed cost would show with so few rows.
import type { GraphSpec } from './encode.js'
import { input, reach, type Value } from './ops.js'

type Values = Record<string, Value>

/** Goes before the inputs and outputs of the next layer. */
export const NEXT = 'next.'

/** A copy of the graph that takes the values of `fed` in place of those inputs. Its other names get the prefix. */
function inline({ outputs, given }: GraphSpec, fed: Values, prefix = ''): Values {
  const copies = new Map<Value, Value>()
  for (const value of reach(Object.values(outputs), (one) => !!given?.has(one))) {
    const name = given?.get(value) ?? value.name
    const copy = { ...value, args: value.args.map((arg) => copies.get(arg)!) }
    copies.set(value, name === undefined ? copy : (fed[name] ?? input(prefix + name, value.type)))
  }
  return Object.fromEntries(Object.entries(outputs).map(([name, value]) => [prefix + name, copies.get(value)!]))
}

/** From one layer's mixing up to the next one's, which is as far as a graph can go before the cache must be written. */
export function stepProgram(mixing: GraphSpec | undefined, after: GraphSpec, next: GraphSpec | undefined): GraphSpec {
  const outputs = inline(after, mixing ? inline(mixing, {}) : {})
  return { outputs: { ...outputs, ...(next && inline(next, { x: outputs.y! }, NEXT)) } }
}
