// What the model will read, and whether it asks for the format that is graded.

import { InputError, type Opening, peek, type Task } from '@rlvr/core'
import { questionOf } from '@rlvr/core/helpers'
import { type Bench, idOf, ifSettable, providerWith, setting, written } from './bench.js'
import { brief, count, type Finding, quantile, shareOf } from './finding.js'

export interface Rendered {
  task: Task
  attempt: Opening
  text: string
}

interface Format {
  /** As the built-in extractor's option `format` spells it. */
  option: string
  shown: string
  /** A prompt that matches asks for this format. */
  asks: RegExp
  /** A prompt that matches at least shows it, perhaps in an example. */
  shows?: RegExp
  /** A completion that matches writes it. */
  writes: RegExp
  reply: string
}

const ANSWER = '42'
export const FORMATS: Format[] = [
  {
    option: 'boxed',
    shown: '\\boxed{}',
    asks: /\\boxed/,
    shows: /\bbox/i,
    writes: /\\boxed\{/,
    reply: `\\boxed{${ANSWER}}`,
  },
  {
    option: 'tags',
    shown: '<answer> tags',
    asks: /<answer>/,
    shows: /answer tags/i,
    writes: /<answer>[\s\S]*<\/answer>/,
    reply: `<answer>${ANSWER}</answer>`,
  },
  { option: 'hashes', shown: '"####"', asks: /(?<!#)####(?!#| [A-Z])/, writes: /^#### /m, reply: `#### ${ANSWER}` },
  {
    option: 'line',
    shown: 'a last line "Answer:"',
    asks: /["'“‘`](?:the )?(?:final )?answer(?: is|:)|\b(?:with|form|format|after|write)[ :]+(?:the )?answer(?: is|:)/i,
    shows: /answer(?: is|:)/i,
    writes: /^answer:/im,
    reply: `Answer: ${ANSWER}`,
  },
]
/** A mark in fewer prompts than this is part of some tasks' text, and no request. */
const COMMON = 0.2
/** How many are read where each takes the start of an agent. */
const COSTLY_PROMPTS = 8

export async function render({ environment, tokenizer, context }: Bench, tasks: Task[]): Promise<Rendered[]> {
  const rendered: Rendered[] = []
  for (const task of tasks) {
    const usual = await peek(environment, task, context)
    if (usual.isEstimate && rendered.length === COSTLY_PROMPTS) break
    const attempt = usual.isEstimate ? await peek(environment, task, context, { exact: true }) : usual
    if (attempt.ruling)
      throw new InputError(`The episode of the task "${task.id}" ends before its first turn: ${attempt.ruling.reason}.`)
    rendered.push({ task, attempt, text: tokenizer.decode(attempt.promptIds) })
  }
  return rendered
}

export function showPrompt(bench: Bench, prompts: Rendered[]): Finding[] {
  const lengths = prompts.map(({ attempt }) => attempt.promptIds.length)
  const [median, longest] = [quantile(lengths, 0.5), quantile(lengths, 1)]
  const { task, text } = prompts[0]!
  const shown = text.length > 4000 ? `${text.slice(0, 2000)}\n[…]\n${text.slice(-2000)}` : text
  const findings: Finding[] = [
    {
      check: 'prompt',
      severity: 'info',
      message:
        `Of ${count(prompts.length, 'prompt')}, the median has ${count(median, 'token')} and the longest ${longest}. ` +
        `The model takes ${bench.sampler.contextLength.toLocaleString('en')}. The first, as the model reads it:\n${shown}`,
      details: { prompt: text, reference: task.reference ?? null, medianTokens: median, longestTokens: longest },
    },
  ]
  const markup = /<\|(im_start|start_header_id|user|assistant)\|>|\[INST\]|<start_of_turn>/
  if (shareOf(prompts, ({ task }) => markup.test(questionOf(task))) >= COMMON) {
    findings.push({
      check: 'chat-markup',
      severity: 'warning',
      message:
        "The tasks' own text holds a chat template's special tokens, so the model reads one template inside another.",
      cure: `Give the bare question in ${setting(bench, 'dataset', 'prompt')}, or a template around it.`,
    })
  }
  return findings
}

export function checkFormat(bench: Bench, prompts: Rendered[]): Finding[] {
  const { extractor } = bench
  if (!extractor) return []
  const { task } = prompts[0]!
  const read = (text: string): string | undefined => extractor.extract({ text, task }).answer?.trim()
  const isCommon = (pattern: RegExp): boolean => shareOf(prompts, ({ text }) => pattern.test(text)) >= COMMON
  const id = idOf(bench, 'extractor')
  const wanted = brief(written(bench, '…'))
  const mismatch = (severity: Finding['severity'], message: string, cure: string): Finding[] => [
    { check: 'format-mismatch', severity, message, cure },
  ]
  const askForIt = `ask for ${wanted} in ${setting(bench, 'extractor', 'instruction')}, with {instruction} in ${setting(bench, 'environment', 'template')}`

  const readable = FORMATS.filter(({ reply }) => read(`Some steps.\n${reply}`) === ANSWER)
  const unreadable = FORMATS.filter((format) => isCommon(format.asks) && !readable.includes(format))
  const isShown = readable.some(
    ({ asks, shows }) => isCommon(asks) || (shows && unreadable.length === 0 && isCommon(shows)),
  )
  // An extractor of the whole reply, or of its last number, needs no format at all.
  const takesAnything = read(ANSWER) === ANSWER && FORMATS.every(({ reply }) => read(reply)?.includes(ANSWER))
  if (takesAnything) return unclosedThinking(bench, prompts)

  const [asked] = unreadable
  if (asked) {
    const change = providerWith(bench, 'extractor', 'format')
      ? `Set ${id}.format=${asked.option}`
      : `Replace the entry "${id}"`
    return isShown
      ? mismatch(
          'error',
          `The prompt asks for two answer formats, and the extractor reads only ${wanted}. A completion with ${asked.shown} scores nothing.`,
          `${change} with an instruction to match, or take the request for ${asked.shown} out of the prompt.`,
        )
      : mismatch(
          'error',
          `The prompt asks for ${asked.shown}, but the extractor reads only ${wanted}. A completion that follows the prompt scores nothing.`,
          `${change}, or ${askForIt}.`,
        )
  }
  // For a format unknown here, the extractor's own request is taken on trust.
  const marks = written(bench, '\0').split('\0')[0]!.trim()
  const isRequested = prompts.some(
    ({ text }) =>
      (marks !== '' && text.includes(marks)) || (readable.length === 0 && text.includes(extractor.instruction ?? '')),
  )
  if (!isShown && !isRequested) {
    return mismatch(
      'error',
      `The extractor reads only ${wanted}, and the prompt never asks for that format.`,
      `${askForIt[0]!.toUpperCase()}${askForIt.slice(1)}.`,
    )
  }
  return unclosedThinking(bench, prompts)
}

function unclosedThinking(bench: Bench, prompts: Rendered[]): Finding[] {
  const { task, attempt, text } = prompts[0]!
  const prefill = attempt.prefill ?? ''
  const isBlocked = bench.extractor!.extract({ text: `${prefill}${written(bench, ANSWER)}`, task }).answer === null
  // A model whose own template opens the tag has learned to close it.
  const isOwnPrefill = bench.kernel.stage.instances.some(({ options }) =>
    String(options.prefill ?? '')
      .replace('{prefill}', bench.extractor!.prefill ?? '')
      .includes('<think>'),
  )
  if (!isOwnPrefill || !isBlocked || text.includes('</think>')) return []
  return [
    {
      check: 'format-mismatch',
      severity: 'warning',
      message:
        'The completion is prefilled with <think>, and no answer counts before </think>, which the prompt never asks for.',
      cure: `Ask for </think> in ${setting(bench, 'extractor', 'instruction')}${ifSettable(bench, 'environment', 'prefill', (name) => `, or set ${name}=""`)}.`,
    },
  ]
}
