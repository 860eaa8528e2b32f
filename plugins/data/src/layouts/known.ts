// The layouts that need no mapping.
import type { Message } from '@rlvr/core'
import { parseJson } from '../formats/json-value.js'
import { isValues, toText, type Value } from '../formats/rows.js'
import { splitChat } from './chat.js'
import { CHOICE_LAYOUTS } from './choices.js'
import { asLines, fold, isBlank, literalIn } from './columns.js'
import { first, type Get, type Layout, paragraphs, type Role } from './layout.js'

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
  fields(get): Record<string, Value> {
    const { example } = splitChat(get(column))
    return example ? { messages: example } : {}
  },
})

const testListOf = (get: Get): Value => literalIn(get('test_list')) ?? get('test_list')!

const asksByPrompt = ({ needs }: Layout): boolean => needs[0] === 'prompt'

const FALLACIES = 'Ad Hominem, Appeal to Emotion, Hasty Generalization, Irrelevant Authority, Red Herring or No Fallacy'

/** The first that fits is taken. A row that fits none is read by `USUAL_COLUMNS` alone. */
export const LAYOUTS: Layout[] = [
  ...CHOICE_LAYOUTS.filter(asksByPrompt),
  ...['answer', 'reference'].map(
    (column): Layout => ({
      name: 'TriviaQA',
      needs: [column],
      fits: (get) =>
        isValues(get(column)) && Array.isArray(get(`${column}.aliases`)) && typeof get(`${column}.value`) === 'string',
      uses: [column],
      reference: `${column}.value`,
      fields: (get) => ({ aliases: get(`${column}.aliases`)! }),
    }),
  ),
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
      // Only a test gives the function's name. The others stay hidden, so that a table of them cannot be learned.
      prompt(get, { shownTests = 1 }) {
        const tests = testListOf(get)
        const shown = (Array.isArray(tests) ? tests : asLines(tests).split('\n')).slice(0, shownTests)
        return (
          asLines(get(column)) &&
          paragraphs(get(column), shown.length > 0 ? 'Your code should pass these tests:' : '', shown)
        )
      },
      reference: (get) => get('code'),
      fields: (get) => ({ test_list: testListOf(get) }),
      checksItself: true,
    }),
  ),
  {
    name: 'LeetCode',
    needs: ['problem_description', 'starter_code', 'test'],
    prompt: (get) => paragraphs(get('problem_description'), get('starter_code')),
    reference: (get) => get('completion'),
    completion: (get) => get('completion'),
    checksItself: true,
  },
  {
    name: 'LiveCodeBench',
    needs: ['question_content', 'public_test_cases'],
    uses: ['question_content'],
    prompt: (get) => paragraphs(get('question_content'), get('starter_code')),
    reference: () => undefined,
    checksItself: true,
  },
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
  ...CHOICE_LAYOUTS.filter((layout) => !asksByPrompt(layout)),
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
