// A task asks for a function that takes its argument through as many steps as the task's level.
import { runInThisContext } from 'node:vm'
import type { Json, Random } from '@rlvr/core'
import type { ProblemGenerator } from '@rlvr/core/helpers'

/** What a step does in words, and the JavaScript that follows the value so far. */
export type Step = readonly [words: string, code: string]

export interface Subject {
  argument: string
  described: string
  input(random: Random): Json
  /** Steps that give a value of the argument's type. */
  steps(random: Random): Step[]
  /** Steps that can only come last. */
  ends(random: Random): Step[]
}

const TESTS = 6

const solutionOf = (argument: string, steps: Step[]): string =>
  `const f = (${argument}) => ${argument}${steps.map(([, code]) => code).join('')}`

/** The results as JSON. Only this package's own steps are run here, and never a model's code. */
function resultsOf(argument: string, steps: Step[], inputs: Json[]): string[] {
  const solve = runInThisContext(`{ ${solutionOf(argument, steps)}; f }`)
  return inputs.map((input) => JSON.stringify(solve(structuredClone(input))))
}

export const pipelines =
  ({ argument, described, input, steps: stepsOf, ends }: Subject): ProblemGenerator =>
  (random, level) => {
    for (;;) {
      const inner = random.shuffle(stepsOf(random))
      const steps = [...inner.slice(0, level - 1), random.pick([...inner.slice(level - 1), ...ends(random)])]
      const inputs = Array.from({ length: TESTS }, () => input(random))
      const results = resultsOf(argument, steps, inputs)
      // The tests must fail a constant, and a function that leaves any step out.
      const isSpare = (at: number): boolean =>
        String(resultsOf(argument, steps.toSpliced(at, 1), inputs)) === String(results)
      if (new Set(results).size < 2 || steps.some((_, at) => isSpare(at))) continue

      const solution = solutionOf(argument, steps)
      const tests = inputs.map((given, at) => ({ args: [given], expected: JSON.parse(results[at]!) }))
      return {
        prompt: `Write a JavaScript function f(${argument}). It takes ${described}, ${steps.map(([words]) => words).join(', then ')}, and returns the result.`,
        reference: solution,
        fields: { language: 'javascript', entry_point: 'f', tests },
      }
    }
  }
