// Which tests the prompt shows. A table of those is no solution, so they give no partial credit.
import type { TestResult } from './jobs.js'
import type { Problem } from './problem.js'

const squeezed = (text: string): string => text.replace(/\s+/g, '').replaceAll('"', "'")

/** The call that a test's first line makes: from a name to the comparison. */
const CALL = /^(?:console\.)?assert(?:\.\w+)?\(?(?:not|!)?(.+?\))(?:[=!]=|is|,|\)?;?$)/

/** The tests that the prompt does not show, or all of them if it shows all. */
export function hiddenTests(results: TestResult[], { tests, entry }: Problem, question: string): TestResult[] {
  const prompt = squeezed(question)
  function isShown({ name }: TestResult, at: number): boolean {
    if (tests.style === 'stdio') {
      const { input, output } = tests.cases[at]!
      return [input, output].every((text) => text.length < 2 * question.length && prompt.includes(squeezed(text)))
    }
    const line = squeezed(name).replace('candidate(', `${entry}(`)
    const call = tests.style === 'calls' ? line : CALL.exec(line)?.[1]
    return call !== undefined && !call.endsWith('()') && prompt.includes(call)
  }
  const hidden = results.filter((result, at) => !isShown(result, at))
  return hidden.length > 0 ? hidden : results
}
