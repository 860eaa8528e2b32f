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

/** Rewrites the graph in place. */
export function makePortable(outputs: Value[]): void {
  for (const value of reach(outputs)) Object.assign(value, RULES[value.op]?.(value))
}
