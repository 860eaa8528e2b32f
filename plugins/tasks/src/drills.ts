import { createRandom, deriveSeed, type Task } from '@rlvr/core'
import type { Split } from '@rlvr/core/helpers'
import { type Operation, tell } from './stories.js'

interface DrillOptions {
  operations: readonly Operation[]
  maxTerm: number
  maxFactor: number
  testShare: number
}

/**
 * Splits go by the pair of numbers, whatever the story, the seed or the order. So if 7 + 5 is held out, training
 * sees none of 7 + 5, 5 + 7, 12 − 5 and 12 − 7.
 */
function splitOfPair(x: number, y: number, testShare: number): Split {
  const tenth = deriveSeed('split', Math.min(x, y), Math.max(x, y)) % 10
  // The test grows around validation's tenth, so that no pair that settings were chosen on becomes a test pair.
  if (tenth === 2) return 'validation'
  return tenth <= Math.round(10 * testShare) ? 'test' : 'train'
}

/** The drill at `index` of a split's endless list. */
export function drillAt(options: DrillOptions, seed: number, split: Split, index: number): Task {
  const random = createRandom(seed, 'word-problem', split, index)
  const operation = options.operations[index % options.operations.length]!
  const isSum = operation === 'add' || operation === 'subtract'
  const pick = (): number => random.int(2, isSum ? options.maxTerm : options.maxFactor)
  let [x, y] = [pick(), pick()]
  while (splitOfPair(x, y, options.testShare) !== split) [x, y] = [pick(), pick()]

  const whole = isSum ? x + y : x * y
  const [a, answer] = operation === 'add' || operation === 'multiply' ? [x, whole] : [whole, x]
  const prompt = tell(operation, a, y, random)
  const sign = { add: '+', subtract: '-', multiply: '*', divide: '/' }[operation]
  return {
    id: `word-${deriveSeed(prompt).toString(36)}`,
    prompt,
    reference: String(answer),
    domain: operation,
    // `simplest` keeps a reply that only restates the calculation from counting as an answer.
    fields: { simplest: true, completion: `${a} ${sign} ${y} = ${answer}` },
  }
}
