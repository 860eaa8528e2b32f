import type { OptionsOf } from '@rlvr/core'
import { BUILT_IN, type Kind, kindNames } from './kinds.js'

const text = (description: string) => ({ type: 'string', minLength: 1, maxLength: 10_000, description }) as const
const lines = (description: string, minItems: number) =>
  ({
    type: 'array',
    items: { type: 'string', maxLength: 2000, pattern: '^(?=.*\\S).*$' },
    minItems,
    maxItems: 1000,
    description,
  }) as const
const share = (value: number, description: string) =>
  ({ type: 'number', minimum: 0, maximum: 1, default: value, description }) as const

const recipe = {
  type: 'object',
  properties: {
    ask: text('What the model is to list, such as "functions of x to differentiate".'),
    examples: lines('Example lines of that list, to start from.', 2),
    prompt: text("The task's prompt, with {text} where the generated line goes."),
    reference: text('The reference, if the line gives it. It may hold {text}.'),
    fields: { type: 'object', description: 'Fields for the verifier. Any text in them may hold {text}.' },
    pattern: text('A regular expression that the whole line must match.'),
    guesses: lines('Trivial answers. A task that accepts one is dropped. They may hold {text}.', 0),
    domain: text("The tasks' domain."),
  },
  additionalProperties: false,
} as const

export const schema = {
  type: 'object',
  properties: {
    kinds: {
      type: 'array',
      items: { type: 'string' },
      minItems: 1,
      uniqueItems: true,
      default: ['derivative'],
      description: `What to generate, in rotation: ${kindNames.join(', ')}, or a name in "recipes".`,
    },
    recipes: {
      type: 'object',
      additionalProperties: recipe,
      description: 'Kinds of your own by name, or changes to built-in ones.',
    },
    candidates: { type: 'integer', minimum: 1, maximum: 1024, default: 32, description: 'Lines generated in a round.' },
    temperature: {
      type: 'number',
      exclusiveMinimum: 0,
      default: 1,
      description: 'The temperature for generating lines.',
    },
    maxTokens: { type: 'integer', minimum: 1, maximum: 1024, default: 40, description: 'The most tokens in a line.' },
    samples: {
      type: 'integer',
      minimum: 0,
      maximum: 1024,
      default: 8,
      description: 'Completions per task, to measure its difficulty. 0 keeps tasks of any difficulty.',
    },
    minPassRate: share(0.1, 'A task with a lower pass rate is dropped as too hard.'),
    maxPassRate: share(0.9, 'A task with a higher pass rate is dropped as too easy.'),
    lenient: { type: 'boolean', default: true, description: 'A correct answer counts in any format.' },
    patience: {
      type: 'integer',
      minimum: 1,
      default: 8,
      description: 'Stop generating a kind after this many rounds in a row that kept no task.',
    },
    heldOut: {
      type: 'string',
      description: 'The id of the dataset to evaluate on. None of its held-out tasks is generated.',
    },
    poser: {
      type: 'object',
      properties: {
        model: { type: 'string', description: "The id of the model's entry." },
        engine: { type: 'string', description: "The id of its engine's entry." },
      },
      required: ['model', 'engine'],
      additionalProperties: false,
      description: 'The ids of a second model and its engine, to generate the tasks. By default the policy does.',
    },
  },
  additionalProperties: false,
} as const

export type GenerateOptions = OptionsOf<typeof schema>

/** The recipe of `name`, which is incomplete if `checkOptions` refuses it. */
export const kindOf = (name: string, { recipes }: GenerateOptions): Kind =>
  ({ guesses: [], ...BUILT_IN.get(name), ...recipes?.[name], name }) as Kind

function problemOf({ name, ask, examples, prompt, reference, fields, pattern }: Kind): string | undefined {
  if (!ask && !examples && !prompt)
    return `there is no kind "${name}". Use ${kindNames.join(', ')}, or add it to "recipes".`
  if (!ask || !examples || !prompt)
    return `the recipe "${name}" needs "ask", "examples" and "prompt". Add what is missing.`
  if (!prompt.includes('{text}'))
    return `the "prompt" of the recipe "${name}" must hold {text}, where the generated line goes.`
  if (!JSON.stringify([reference, fields]).includes('{text}')) {
    return `the recipe "${name}" gives the verifier nothing of the generated line. Put {text} in its "reference" or "fields".`
  }
  try {
    return void new RegExp(pattern ?? '', 'u')
  } catch (error) {
    return `the "pattern" of the recipe "${name}" is broken (${(error as Error).message}). Fix it.`
  }
}

export function checkOptions(options: GenerateOptions): string | undefined {
  const { kinds, recipes = {}, samples, minPassRate, maxPassRate } = options
  const unused = Object.keys(recipes).find((name) => !kinds.includes(name))
  if (unused) return `the recipe "${unused}" is not used. Add it to "kinds", or remove it.`
  const rates = Array.from({ length: samples + 1 }, (_, solved) => solved / samples)
  if (samples > 0 && !rates.some((rate) => rate >= minPassRate && rate <= maxPassRate)) {
    return `no pass rate over ${samples} completions lies between "minPassRate" (${minPassRate}) and "maxPassRate" (${maxPassRate}). Widen the range, or raise "samples".`
  }
  return kinds.map((name) => problemOf(kindOf(name, options))).find(Boolean)
}
