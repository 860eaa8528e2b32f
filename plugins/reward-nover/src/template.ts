// The think and answer template: how it is asked for, how it is read, and what a row's reasoning is scored against.
import { definePlugin, type Episode, type Json, type Task } from '@rlvr/core'
import { block, blocksIn, type Reading, readText, replyOf, type Tags, writeReply } from './slots.js'

export interface Template {
  readonly tags: Tags
  readonly instruction: string
  /** Starts each reply. May be empty. */
  readonly prefill: string
  readonly example: { prompt: string; reply: string } | undefined
  /** What a task without a target lacks, and the fix. */
  readonly lack: string
  read(episode: Pick<Episode, 'text' | 'stop'>): Reading
  /** The text that the reasoning should make likely: the reference, or in inverse training the rubric. */
  targetOf(task: Task): string | undefined
  /** What a warm-up teaches: any text that the row offers for the reasoning slot, and the answer. */
  lessonOf(task: Task): { work: string | undefined; answer: string }
}

declare module '@rlvr/core' {
  interface Services {
    template: Template
  }
}

export const tagSchema = { type: 'string', pattern: '^[A-Za-z][A-Za-z0-9_-]*$', maxLength: 40 } as const

const MODES = {
  plain: {
    tags: { reasoning: 'think', answer: 'answer' },
    ask: ({ reasoning, answer }: Tags) =>
      `Reason between <${reasoning}> and </${reasoning}>, then put your final answer between <${answer}> and </${answer}>.`,
    example: {
      prompt: 'Why does ice float on water?',
      reasoning: 'Water expands as it freezes, so ice is less dense than the water around it.',
      answer: 'It is less dense.',
    },
    lack: 'has no reference to score its reasoning against. Name the column that holds it in data.reference.',
  },
  inverse: {
    tags: { reasoning: 'product', answer: 'review' },
    ask: ({ reasoning, answer }: Tags) =>
      `Write what is asked for between <${reasoning}> and </${reasoning}>, then describe its qualities between <${answer}> and </${answer}>.`,
    example: {
      prompt: 'Write a sentence about a harbour.',
      reasoning: 'The boats knocked together in the dark, waiting for the tide.',
      answer: 'It is short and calm.',
    },
    lack: 'has no rubric. Give the rows a column "rubric", or set one for all in template.rubric.',
  },
}

const schema = {
  type: 'object',
  properties: {
    tags: {
      type: 'object',
      properties: {
        reasoning: { ...tagSchema, description: 'The first block.' },
        answer: { ...tagSchema, description: 'The second block.' },
      },
      additionalProperties: false,
      description: 'The names of the two blocks: think and answer, or with `inverse`, product and review.',
    },
    instruction: {
      type: 'string',
      description: 'Replaces the instruction that asks for the format. An empty string adds none.',
    },
    prefill: { type: 'boolean', default: true, description: "Prefills the first block's opening tag." },
    example: {
      type: ['boolean', 'object'],
      properties: {
        prompt: { type: 'string', description: 'What the user asks.' },
        reasoning: { type: 'string', description: 'The text of the first block.' },
        answer: { type: 'string', description: 'The text of the second block.' },
      },
      required: ['prompt', 'reasoning', 'answer'],
      additionalProperties: false,
      default: true,
      description: 'Shows the format in an earlier turn: a built-in example, your own, or none.',
    },
    allowEmpty: { type: 'boolean', default: true, description: 'An empty block meets the format.' },
    inverse: {
      type: 'boolean',
      default: false,
      description:
        'Inverse mode: the first block holds the product instead of reasoning, and a rubric is the reference.',
    },
    rubric: { type: 'string', pattern: '\\S', description: 'With `inverse`, the rubric of rows that have none.' },
  },
  additionalProperties: false,
} as const

const tagsFor = ({ inverse, tags }: { inverse: boolean; tags?: Partial<Tags> }): Tags => ({
  ...MODES[inverse ? 'inverse' : 'plain'].tags,
  ...tags,
})

function textOf(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined
  if (Array.isArray(value)) return value.flatMap((line) => textOf(line) ?? []).join('\n') || undefined
  return (typeof value === 'string' ? value.trim() : JSON.stringify(value)) || undefined
}

/** Data distilled from a reasoning model has its thinking, and perhaps its tags, inside the reference. */
function split(text: string | undefined, tags: Tags): { work?: string; answer?: string } {
  if (text === undefined) return {}
  for (const { reasoning, answer } of [tags, MODES.plain.tags]) {
    const end = text.startsWith(`<${reasoning}>`) ? text.indexOf(`</${reasoning}>`) : -1
    const rest = end < 0 ? text : text.slice(end + reasoning.length + 3).trim()
    const isWrapped = rest.startsWith(`<${answer}>`) && rest.endsWith(`</${answer}>`)
    if (end < 0 && !isWrapped) continue
    return {
      work: end < 0 ? undefined : textOf(text.slice(reasoning.length + 2, end)),
      answer: textOf(isWrapped ? rest.slice(answer.length + 2, -answer.length - 3) : rest),
    }
  }
  return { answer: text }
}

export const template = definePlugin({
  name: '@rlvr/plugin-reward-nover#template',
  kernel: '^1.0.0',
  schema,
  provides: ['template', 'extractor'],
  check(options) {
    const { reasoning, answer } = tagsFor(options)
    if (reasoning.toLowerCase() === answer.toLowerCase()) return `both tags are named "${answer}". Rename one.`
    return options.rubric !== undefined && !options.inverse ? '"rubric" needs "inverse". Set it to true.' : undefined
  },
  setup(ctx, options) {
    const { inverse, rubric, allowEmpty } = options
    const [mode, tags] = [MODES[inverse ? 'inverse' : 'plain'], tagsFor(options)]
    const instruction = options.instruction ?? mode.ask(tags)
    const shown = options.example === true ? mode.example : options.example || undefined
    const completionOf = (task: Task) => split(textOf(task.fields?.completion), tags)
    const referenceOf = (task: Task) => split(textOf(task.reference), tags).answer ?? completionOf(task).answer
    const targetOf = (task: Task) =>
      inverse ? (textOf(task.fields?.rubric) ?? textOf(rubric) ?? referenceOf(task)) : referenceOf(task)

    ctx.provide('template', {
      tags,
      instruction,
      prefill: options.prefill ? `<${tags.reasoning}>\n` : '',
      example: shown && { prompt: shown.prompt, reply: writeReply(tags, shown.reasoning, shown.answer) },
      lack: mode.lack,
      read: (episode) => readText(replyOf(episode), tags, allowEmpty),
      targetOf,
      lessonOf(task) {
        const [completion, reference] = [completionOf(task), split(textOf(task.reference), tags)]
        const thinking = inverse ? [] : [completion.work, reference.work]
        const work = [...thinking, completion.answer, reference.answer].find((text) => text && text !== targetOf(task))
        // A proxy that had learned the rubric by heart would find it as likely after any product.
        return { work, answer: inverse ? 'It does what was asked.' : (targetOf(task) ?? '') }
      },
    })
    ctx.provide('extractor', {
      instruction,
      write: (answer) => block(tags.answer, answer),
      extract({ text, lenient }) {
        // The layout of the whole reply is the reward's business. Here only an answer inside the reasoning is none.
        const rest = text.split(`</${tags.reasoning}>`).at(-1)!
        if (rest.includes(`<${tags.reasoning}>`) && !lenient) return { answer: null, reason: 'unfinished-thinking' }
        const blocks = blocksIn(rest, [tags.answer])
        if (typeof blocks !== 'string') return { answer: blocks.inside[0]! }
        return lenient ? { answer: rest.split(`<${tags.answer}>`).at(-1)!.trim() } : { answer: null, reason: blocks }
      },
    })
  },
})
