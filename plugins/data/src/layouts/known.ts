// The layouts that need no mapping.
import type { Message } from '@rlvr/core'
import { parseJson } from '../formats/json-value.js'
import { isValues, toText, type Value } from '../formats/rows.js'
import { type Choices, labelOf, toChoices } from './answers.js'
import { splitChat } from './chat.js'
import { asLines, fold, isBlank } from './columns.js'

export const ROLES = ['prompt', 'reference', 'context', 'completion', 'domain'] as const
export type Role = (typeof ROLES)[number]

/** Reads a column or a path, such as `reward_model.ground_truth`, of one row. */
export type Get = (path: string) => Value | undefined

/** A column's name, or a function that builds the value. A named column leaves the task's `fields`. */
export type Source = string | ((get: Get) => Value | Message[] | undefined)

/** What other rows of the file show. */
export interface FileFacts {
  hasQueries?: boolean
}

export interface Layout extends Partial<Record<Role, Source>> {
  name: string
  /** The columns that tell it from others. */
  needs: string[]
  /** A further test, for a layout that its columns' names do not settle. */
  fits?(get: Get, file: FileFacts): boolean
  /** A reference that is a list stays one, even with one item or none. */
  keepsShape?: boolean
  /** Its reference is a whole reply, so it is the completion too. */
  isSupervised?: boolean
  /** Its verifier needs no reference. */
  checksItself?: boolean
  /** Named columns that the prompt already holds. */
  uses?: string[]
  fields?(get: Get): Record<string, Value>
}

export const REPLY_COLUMNS = ['completion', 'output', 'response', 'chosen']

/** Where a role is when the layout does not say. Earlier tiers win, and columns in one tier must agree. */
export const USUAL_COLUMNS: Record<Role, string[][]> = {
  prompt: [['prompt'], ['question', 'problem'], ['instruction', 'query'], ['input', 'inputs', 'q']],
  reference: [
    ['reference'],
    ['final_answer', 'short_answer'],
    ['answer', 'ground_truth', 'expected_answer', 'correct_answer', 'gold_answer', 'reference_answer'],
    ['answers', 'gt', 'gold', 'expected', 'expected_output', 'target', 'targets', 'label'],
    ['solution'],
    REPLY_COLUMNS,
    ['a'],
  ],
  context: [['context'], ['passage']],
  completion: [['completion'], ['solution', 'worked_solution']],
  domain: [['domain']],
}

const paragraphs = (...parts: (Value | undefined)[]): string =>
  parts.flatMap((part) => asLines(part) || []).join('\n\n')
const first = (get: Get, ...names: string[]): Value | undefined => names.map(get).find((value) => !isBlank(value))

/** The plain text, or a conversation where the row has a `system` text or a `history` of pairs. */
function withHistory(get: Get, prompt: string | Message[]): string | Message[] {
  const [system, history] = [asLines(get('system')), get('history')]
  const pairs = Array.isArray(history) ? history.filter((pair) => Array.isArray(pair)) : []
  if (prompt.length === 0 || (!system && pairs.length === 0)) return prompt
  const turns = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt
  return [
    ...(system && turns[0]!.role !== 'system' ? [{ role: 'system', content: system }] : []),
    ...pairs.flatMap((pair) =>
      pair.map((text, at) => ({ role: at % 2 ? 'assistant' : 'user', content: toText(text) })),
    ),
    ...turns,
  ]
}

const chat = (name: string, column: string): Layout => ({
  name,
  needs: [column],
  // Sets such as OpenR1's have the bare problem beside a conversation about it.
  fits: (get) =>
    isBlank(first(get, 'prompt', 'question', 'problem')) || isBlank(first(get, 'reference', 'answer', 'solution')),
  uses: [column],
  prompt: (get) => withHistory(get, splitChat(get(column)).prompt),
  reference: (get) =>
    first(get, ...USUAL_COLUMNS.reference.slice(0, 3).flat(), 'solution') ?? splitChat(get(column)).reply,
  completion: (get) => splitChat(get(column)).reply,
})

const LETTERS = [...'ABCDEFGHIJ']

function choicesOf(get: Get): Choices | undefined {
  const inColumns = (): Choices => LETTERS.flatMap((letter) => (isBlank(get(letter)) ? [] : [[letter, get(letter)!]]))
  // Columns `a`, `b` and `c` may as well be a formula's numbers, unless the answer is one of the letters.
  const isLettered = (): boolean => inColumns().some(([letter]) => letter === get('answer'))
  return toChoices(first(get, 'options', 'choices')) ?? (!isBlank(get('B')) && isLettered() ? inColumns() : undefined)
}

const multipleChoice = (column: string): Layout => ({
  name: 'multiple choice',
  needs: ['question', column],
  fits: (get) => choicesOf(get) !== undefined,
  prompt: (get) =>
    asLines(get('question')) &&
    paragraphs(
      get('question'),
      choicesOf(get)!.map(([label, text]) => `${label}. ${toText(text)}`),
    ),
  reference(get) {
    const answer = first(
      get,
      'reference',
      'answer_idx',
      'answer_key',
      'answer',
      'answer_index',
      'correct_answer',
      'label',
      'target',
    )
    return answer === undefined ? answer : labelOf(answer, choicesOf(get)!)
  },
  fields: (get): Record<string, Value> =>
    isBlank(get('options')) ? { options: Object.fromEntries(choicesOf(get)!) } : {},
})

const FALLACIES = 'Ad Hominem, Appeal to Emotion, Hasty Generalization, Irrelevant Authority, Red Herring or No Fallacy'

/** The first that fits is taken. A row that fits none is read by `USUAL_COLUMNS` alone. */
export const LAYOUTS: Layout[] = [
  { name: 'prompt/reference', needs: ['prompt', 'reference'] },
  {
    name: 'verl',
    needs: ['prompt', 'reward_model'],
    reference: 'reward_model.ground_truth',
    completion(get) {
      const worked = get('extra_info.answer')
      return worked === get('reward_model.ground_truth') ? undefined : worked
    },
    domain: 'data_source',
  },
  ...['nums', 'numbers'].map(
    (column): Layout => ({
      name: 'Countdown',
      needs: [column, 'target'],
      fits: (get) => Array.isArray(get(column)),
      prompt: (get) =>
        first(get, 'prompt', 'question', 'problem') ??
        `Write an expression that equals ${asLines(get('target'))}. Use each of ${asLines(get(column), ', ')} once, with +, -, * and /.`,
      reference: (get) => ({ numbers: get(column)!, target: get('target')! }),
    }),
  ),
  {
    name: 'SQuAD',
    needs: ['question', 'answers'],
    fits: (get) => Array.isArray(get('answers.text')),
    reference: 'answers.text.0',
    fields: (get) => ({ answers: get('answers.text')! }),
  },
  {
    name: 'HumanEval',
    needs: ['prompt', 'canonical_solution', 'test'],
    reference: (get) => get('canonical_solution'),
    checksItself: true,
  },
  ...['text', 'prompt'].map(
    (column): Layout => ({
      name: 'MBPP',
      needs: [column, 'test_list'],
      // The tests are the only place that gives the function's name.
      prompt: (get) =>
        asLines(get(column)) && paragraphs(get(column), 'Your code should pass these tests:', get('test_list')),
      reference: (get) => get('code'),
      checksItself: true,
    }),
  ),
  {
    name: 'APPS',
    needs: ['question', 'input_output'],
    reference(get) {
      const given = get('solutions')
      const solutions = typeof given === 'string' && given.startsWith('[') ? parseJson(given) : given
      return Array.isArray(solutions) ? solutions[0] : solutions
    },
    checksItself: true,
  },
  {
    name: 'FOLIO',
    needs: ['premises', 'conclusion'],
    prompt: (get) =>
      asLines(get('conclusion')) &&
      paragraphs(
        `Premises:\n${asLines(get('premises'))}`,
        `Conclusion: ${asLines(get('conclusion'))}`,
        'Given the premises, is the conclusion True, False or Uncertain?',
      ),
    reference: (get) => first(get, 'reference', 'label'),
    checksItself: true,
  },
  {
    name: 'PubMedQA',
    needs: ['question', 'final_decision'],
    reference: 'final_decision',
    context: (get) => asLines(first(get, 'contexts', 'context.contexts', 'context'), '\n\n'),
    completion: (get) => get('long_answer'),
  },
  {
    name: 'Argotario',
    needs: ['topic', 'text', 'intended_fallacy'],
    prompt: (get) =>
      asLines(get('text')) &&
      paragraphs(
        `Topic: ${asLines(get('topic'))}\nArgument: ${asLines(get('text'))}`,
        `Which fits the argument best: ${FALLACIES}?`,
      ),
    reference: 'intended_fallacy',
  },
  ...['options', 'choices', 'B'].map(multipleChoice),
  chat('messages', 'messages'),
  chat('ShareGPT', 'conversations'),
  chat('messages', 'conversation'),
  {
    name: 'Self-Instruct',
    needs: ['instruction', 'instances'],
    fits: (get) => isValues(get('instances.0')),
    prompt: (get) => paragraphs(get('instruction'), get('instances.0.input')),
    reference: 'instances.0.output',
    isSupervised: true,
  },
  {
    name: 'Alpaca',
    needs: ['instruction'],
    fits: (get) => ['prompt', 'question', 'problem', 'query'].every((name) => get(name) === undefined),
    uses: ['instruction', 'input'],
    prompt: (get) => withHistory(get, paragraphs(get('instruction'), get('input'))),
  },
]

const KNOWN = new Set(
  [...USUAL_COLUMNS.prompt.flat(), ...USUAL_COLUMNS.reference.flat(), ...LAYOUTS.flatMap(({ needs }) => needs)].map(
    fold,
  ),
)

export const isKnownColumn = (name: string): boolean => KNOWN.has(fold(name))
