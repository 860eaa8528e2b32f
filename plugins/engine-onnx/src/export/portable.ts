// The engine's newest operators in older, standard ones, which every runtime has. ONNX Runtime fuses them again.
import { add, div, mean, mul, op, reach, scalar, type Value } from '../graph/ops.js'

/** The ONNX Runtime of transformers.js 3 reads no opset past 22. */
export const OPSETS = { '': 21 }

const RULES: Record<string, (value: Value) => Value> = {
  RMSNormalization({ args: [x, weight], attributes: { epsilon } }) {
    const variance = mean(op('Pow', [x!, scalar(2)]))
    return mul(div(x!, op('Sqrt', [add(variance, scalar(epsilon as number))])), weight!)
  },
  'ms.QuickGelu': ({ args: [x], attributes: { alpha } }) =>
    mul(x!, op('Sigmoid', [alpha === 1 ? x! : mul(x!, scalar(alpha as number))])),
}

/** Equal values are computed once, such as the digits of what three matrices multiply. */
function shareEqual(outputs: Value[]): void {
  const [firsts, numbers] = [new Map<string, Value>(), new Map<Value, number>()]
  const same = new Map<Value, Value>()
  for (const value of reach(outputs)) {
    value.args = value.args.map((arg) => same.get(arg)!)
    const key = JSON.stringify({ ...value, args: value.args.map((arg) => numbers.get(arg)) })
    if (!firsts.has(key)) firsts.set(key, value)
    same.set(value, firsts.get(key)!)
    numbers.set(value, numbers.size)
  }
}

/** Rewrites the graph in place. */
export function makePortable(outputs: Value[]): void {
  for (const value of reach(outputs)) Object.assign(value, RULES[value.op]?.(value))
  shareEqual(outputs)
}
