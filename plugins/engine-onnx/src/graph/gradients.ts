// Derives a backward graph from a forward one: a table of rules and a walk in reverse.
import { add, div, gemm, matmul, mean, mul, op, type Product, reach, scalar, sub, sum, type Value } from './ops.js'

/** The gradient of each argument of `y`, given `dy`. Weights and masks, which never need one, are left out. */
type Rule = (dy: Value, args: [Value, Value, Value], y: Value) => Value[]

const product =
  (multiply: (a: Value, b: Value, how: Product) => Value): Rule =>
  (dy, [a, b], { attributes }) => {
    const { transB = 0, alpha = 1 } = attributes as Product
    const db = transB ? multiply(dy, a, { transA: 1, alpha }) : multiply(a, dy, { transA: 1, alpha })
    return [multiply(dy, b, { transB: 1 - transB, alpha }), db, dy]
  }

/** The gradient through x / rms(x), where `g` is the gradient of that quotient. */
function throughRms(g: Value, x: Value, { attributes }: Value): Value {
  const meanSquare = add(mean(mul(x, x)), scalar(attributes.epsilon as number))
  return div(sub(g, mul(x, div(mean(mul(g, x)), meanSquare))), op('Sqrt', [meanSquare]))
}

const centre = (x: Value): Value => sub(x, mean(x))
const one = scalar(1)

const rules: Record<string, Rule> = {
  Add: (dy) => [dy, dy],
  Mul: (dy, [a, b]) => [mul(dy, b), mul(dy, a)],
  Gemm: product(gemm),
  'ms.FusedMatMul': product(matmul),
  Softmax: (dy, _, y) => [mul(y, sub(dy, sum(mul(dy, y))))],
  'ms.QuickGelu': (dy, [x], y) => [mul(dy, add(y, mul(op('Sigmoid', [x]), sub(one, y))))],
  Gelu(dy, [x]) {
    const [c, k] = [Math.sqrt(2 / Math.PI), 0.044715]
    const square = mul(x, x)
    const tanh = op('Tanh', [mul(x, add(scalar(c), mul(square, scalar(c * k))))])
    const slope = mul(mul(x, sub(one, mul(tanh, tanh))), add(scalar(c), mul(square, scalar(3 * c * k))))
    return [mul(dy, mul(scalar(0.5), add(add(one, tanh), slope)))]
  },
  RMSNormalization: (dy, [x, weight], y) => [throughRms(mul(dy, weight), x, y)],
  LayerNormalization: (dy, [x, weight], y) => [centre(throughRms(mul(dy, weight), centre(x), y))],
  RotaryEmbedding: (dy, [, cos, sin], y) => [op(y.op, [dy, cos, op('Neg', [sin])], y.attributes)],
}

/** A matrix product can add to an earlier sum as it goes, which saves a pass over memory. */
const accumulate = (earlier: Value, next: Value): Value =>
  next.op === 'Gemm' && next.args.length === 2
    ? op('Gemm', [...next.args, earlier], next.attributes)
    : add(earlier, next)

/** A value, and its gradient or a share of that. */
export type Slope = [value: Value, gradient: Value]

function slopesOf(value: Value, gradient: Value, varying: Set<Value>): Slope[] {
  if (value.undo) return [[value.source ?? value.args[0]!, value.undo(gradient)]]
  const parts = rules[value.op]?.(gradient, value.args as never, value)
  return value.args.flatMap((arg, at): Slope[] => {
    if (!varying.has(arg)) return []
    if (!parts?.[at]) throw new Error(`There is no gradient rule for argument ${at} of ${value.op}.`)
    return [[arg, parts[at]]]
  })
}

/** The gradients of those `inputs` that the seeds depend on. The walk ends at them, whatever they are computed from. */
export function differentiate(seeds: Slope[], inputs: Value[]): Map<Value, Value> {
  const isInput = (value: Value): boolean => inputs.includes(value)
  const order = reach(
    seeds.map(([value]) => value),
    isInput,
  )
  const varying = new Set(inputs)
  for (const value of order) if (value.args.some((arg) => varying.has(arg))) varying.add(value)

  const gradients = new Map<Value, Value>()
  const note = ([value, part]: Slope): void =>
    void gradients.set(value, gradients.has(value) ? accumulate(gradients.get(value)!, part) : part)
  seeds.forEach(note)
  for (const value of order.reverse()) {
    if (gradients.has(value) && !isInput(value)) slopesOf(value, gradients.get(value)!, varying).forEach(note)
  }
  return new Map([...gradients].filter(([value]) => isInput(value)))
}
