// Reach the target with + - × ÷, using each number exactly once.

import { BadTask } from '@rlvr/answers'
import type { Json } from '@rlvr/core'
import type { Comparer } from '../algebra/compare.js'
import type { Judge } from '../limits.js'
import { parse } from '../syntax/parse.js'
import { integer, isDigits, type Node } from '../syntax/tree.js'
import type { Fields } from './fields.js'

function integerOf(value: Json | undefined): bigint {
  if (Number.isSafeInteger(value) || (typeof value === 'string' && /^-?\d{1,30}$/.test(value)))
    return BigInt(value as string)
  throw new BadTask('bad-task', 'Countdown needs "numbers", a list of whole numbers, and "target", an integer.')
}

/** The numbers in a formula, or undefined if it uses more than the four operations. */
function numbersIn(node: Node): bigint[] | undefined {
  if (isDigits(node)) return [node.value.n]
  const parts = /^(?:add|neg|mul|div)$/.test(node.op) ? node.args.map(numbersIn) : [undefined]
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined
}

export function countdown(fields: Fields, comparer: Comparer): Judge {
  const given = fields.numbers ?? fields.nums
  const numbers = (Array.isArray(given) && given.length > 0 ? given : [null]).map(integerOf)
  const target = integer(integerOf(fields.target))
  const sorted = (list: bigint[]): string => list.map(String).sort().join()
  return (answer) => {
    const tree = parse(answer)
    const sides = tree.op === 'chain' && tree.relations.every((relation) => relation === '=') ? tree.args : [tree]
    const used = sides.map(numbersIn)
    if (used.includes(undefined)) return 'forbidden-operation'
    if (!used.some((list) => sorted(list!) === sorted(numbers))) return 'wrong-numbers'
    return sides.every((side) => comparer.equal(side, target)) ? 'match' : 'mismatch'
  }
}
