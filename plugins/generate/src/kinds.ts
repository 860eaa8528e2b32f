// The model writes one line, such as a function. A recipe makes both the question and its check from it, so they agree.
import { deriveSeed, type Json, type Task } from '@rlvr/core'

export interface Recipe {
  ask: string
  examples: string[]
  prompt: string
  reference?: string
  fields?: Record<string, Json>
  pattern?: string
  guesses: string[]
  domain?: string
  /** What may stand before the line's content, such as `f(x) =`. */
  lead?: RegExp
}

export type Kind = Recipe & { name: string }

const SLOT = '{text}'
const MATH = `$${SLOT}$`

// The math grammar reads any letters as variables, so prose would pass for a product.
const NAMES = '(?:arc)?(?:sin|cos|tan)h?|sec|csc|cot|exp|ln|log|sqrt|frac|left|right|cdot|times|pi'
const FORMULA = `(?:[\\d x+\\-*/^.(){}|\\\\e]|${NAMES})+`

/** A kind that the math verifier's check of the same name judges. */
const checked = (
  check: string,
  ask: string,
  prompt: string,
  examples: string[],
  more?: Partial<Recipe>,
): [string, Recipe] => [
  check,
  {
    ask,
    examples,
    prompt,
    fields: { check, expression: SLOT, variable: 'x' },
    pattern: `(?=.*(?<!e)x)${FORMULA}`,
    guesses: [SLOT, '0', '1', 'x'],
    domain: 'math',
    lead: /^(?:[a-z]\(x\)|y) ?= ?/,
    ...more,
  },
]

export const BUILT_IN: ReadonlyMap<string, Recipe> = new Map([
  checked('derivative', 'functions of x to differentiate', `Find the derivative of ${MATH} with respect to $x$.`, [
    '3x^2 + 5x',
    'x^4 - 7',
    '2\\sin(x)',
    '6x^3',
    'x^2 + e^x',
    '9x - 4',
  ]),
  checked('antiderivative', 'functions of x to integrate', `Find an antiderivative of ${MATH} with respect to $x$.`, [
    '6x^2 + 2x',
    '4x^3 - 1',
    '3\\cos(x)',
    '10x^4',
    '2x + e^x',
    '8x + 5',
  ]),
  checked('factor', 'polynomials in x to factor', `Factor ${MATH} completely.`, [
    'x^2 + 5x + 6',
    'x^2 - 9',
    '4x + 12',
    '2x^2 + 6x',
    'x^2 - 2x + 1',
  ]),
  checked('simplify', 'expressions in x to simplify', `Simplify ${MATH}.`, [
    '3x + 4x',
    '2(x + 3) - 5',
    '5x - 2 + x',
    'x(x + 1) - x',
    '(6x + 9)/3',
  ]),
  checked(
    'solve',
    'equations to solve for x',
    `Solve ${MATH} for real $x$.`,
    ['2x + 3 = 11', 'x - 4 = 9', '5x = 35', 'x^2 = 16', '3x + 1 = x + 7'],
    {
      fields: { check: 'solve', equation: SLOT, variable: 'x' },
      // "x = 4" is its own solution, and is dropped as the first guess.
      pattern: `${FORMULA}=${FORMULA}`,
      guesses: [SLOT, '0', '1', 'no solution'],
      lead: undefined,
    },
  ),
])

export const kindNames = [...BUILT_IN.keys()]

export const fill = (template: string, text: string): string => template.replaceAll(SLOT, () => text)

export function taskOf({ name, prompt, reference, fields = {}, domain }: Kind, text: string): Task {
  const question = fill(prompt, text)
  const filled = JSON.parse(JSON.stringify(fields), (_, value) =>
    typeof value === 'string' ? fill(value, text) : value,
  )
  return {
    id: `${name}-${deriveSeed(question).toString(36)}`,
    prompt: question,
    ...(reference !== undefined && { reference: fill(reference, text) }),
    ...(domain !== undefined && { domain }),
    fields: { ...filled, kind: name },
  }
}

/** The line that would make `task`, if it is of this kind. Its question may be worded otherwise. */
export function lineOf({ prompt, fields = {} }: Kind, task: Task): string | undefined {
  const [key] = Object.entries(fields).find(([, value]) => value === SLOT) ?? []
  const own = key !== undefined && task.fields?.check === fields.check ? task.fields?.[key] : undefined
  if (typeof own === 'string') return own
  const [start, end] = prompt.split(SLOT) as [string, string]
  const isAlike = typeof task.prompt === 'string' && task.prompt.startsWith(start) && task.prompt.endsWith(end)
  return isAlike ? (task.prompt as string).slice(start.length, task.prompt.length - end.length) : undefined
}

/** A line without the marks that a model puts around it, or undefined if it is not what the recipe asks for. */
export function tidy({ lead, pattern }: Kind, written: string): string | undefined {
  const bare = written
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:\$+([^$]+)\$+|\\\((.+)\\\)|`([^`]+)`|\*\*(.+)\*\*)\.?$/, '$1$2$3$4')
    .trim()
  const text = lead ? bare.replace(lead, '') : bare
  return text && !/[\p{C}\ufffd]/u.test(text) && new RegExp(`^(?:${pattern ?? '.*'})$`, 'u').test(text)
    ? text
    : undefined
}
