import { type Budget, refuse } from '../limits.js'
import { apply, type FunctionName, integer, isSymbol, mentions, minus, type Node, root, size } from '../syntax/tree.js'

const square = (u: Node): Node => apply('pow', u, integer(2))
const reciprocal = (u: Node): Node => apply('div', integer(1), u)
const negative = (u: Node): Node => apply('neg', u)
const onePlus = (u: Node): Node => apply('add', integer(1), u)
const secant = (u: Node): Node => reciprocal(apply('mul', apply('abs', u), root(minus(square(u), integer(1)))))

const RULES: Partial<Record<FunctionName, (u: Node) => Node>> = {
  sin: (u) => apply('cos', u),
  cos: (u) => negative(apply('sin', u)),
  tan: (u) => square(apply('sec', u)),
  cot: (u) => negative(square(apply('csc', u))),
  sec: (u) => apply('mul', apply('sec', u), apply('tan', u)),
  csc: (u) => negative(apply('mul', apply('csc', u), apply('cot', u))),
  asin: (u) => reciprocal(root(minus(integer(1), square(u)))),
  acos: (u) => negative(reciprocal(root(minus(integer(1), square(u))))),
  atan: (u) => reciprocal(onePlus(square(u))),
  acot: (u) => negative(reciprocal(onePlus(square(u)))),
  asec: secant,
  acsc: (u) => negative(secant(u)),
  sinh: (u) => apply('cosh', u),
  cosh: (u) => apply('sinh', u),
  tanh: (u) => square(apply('sech', u)),
  coth: (u) => negative(square(apply('csch', u))),
  sech: (u) => negative(apply('mul', apply('sech', u), apply('tanh', u))),
  csch: (u) => negative(apply('mul', apply('csch', u), apply('coth', u))),
  asinh: (u) => reciprocal(root(onePlus(square(u)))),
  acosh: (u) => reciprocal(root(minus(square(u), integer(1)))),
  atanh: (u) => reciprocal(minus(integer(1), square(u))),
  ln: reciprocal,
  abs: (u) => apply('div', u, apply('abs', u)),
}

/** The derivative, unsimplified. Refuses steps, sums over an index and factorials. */
export function differentiate(node: Node, variable: string, budget: Budget): Node {
  // Each rule copies its operands, so this bounds the size of the result.
  budget.spend(size(node) * Math.max(1, node.op === 'mul' ? node.args.length : 1))
  const varies = (part: Node): boolean => mentions(part, variable)
  if (!varies(node)) return integer(0)
  const d = (part: Node): Node => differentiate(part, variable, budget)
  const [u, v] = node.args as [Node, Node]
  switch (node.op) {
    case 'symbol':
      return integer(1)
    case 'add':
    case 'neg':
    case 'degree':
      return apply(node.op, ...node.args.map(d))
    case 'mul':
      return apply(
        'add',
        ...node.args.flatMap((factor, at) => (varies(factor) ? [apply('mul', ...node.args.with(at, d(factor)))] : [])),
      )
    case 'div':
      return varies(v)
        ? apply('div', minus(apply('mul', d(u), v), apply('mul', u, d(v))), square(v))
        : apply('div', d(u), v)
    case 'pow':
      if (isSymbol(u, 'e')) return apply('mul', node, d(v))
      if (!varies(v)) return apply('mul', v, apply('pow', u, minus(v, integer(1))), d(u))
      return apply('mul', node, d(apply('mul', v, apply('ln', u))))
    default:
      return apply('mul', (RULES[node.op as FunctionName] ?? refuse('unreadable'))(u), d(u))
  }
}
