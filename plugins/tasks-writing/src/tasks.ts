// A task is a form and some rules. Each adds a sentence to the prompt and an entry to `guidelines`, so the two agree.

import { createRandom, deriveSeed, type Json, type Random, type Task } from '@rlvr/core'
import type { Split } from '@rlvr/core/helpers'
import { BANNED, ENDINGS, FOLLOWERS, OPENERS, OPENINGS, QUALITIES, TITLES, TOPICS } from './material.js'

export const FORMS = ['sentences', 'bullets', 'numbered', 'paragraphs', 'sections'] as const
const RULES = ['required', 'banned', 'case', 'startsWith', 'endsWith'] as const

type Form = (typeof FORMS)[number]
type Rule = (typeof RULES)[number]

interface WritingOptions {
  forms: readonly Form[]
  rules: number
}

/** The most parts of each form. A prompt has at least four sentences, so an echo of it never has the right number. */
const MAX_PARTS = 3
const WORDS_PER_PART = { min: 3, max: 10 }

/** Splits go by topic, so no seed or option trains on a held-out one. */
const topicsOf = (split: Split): string[] =>
  TOPICS.filter((_, at) => ((['test', 'test', 'validation'] as const)[at % 10] ?? 'train') === split)

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)
const avoids = (text: string, word: string | undefined): boolean => !text.toLowerCase().split(/\W+/).includes(word!)

interface Layout {
  count: number
  /** What to write, such as "2 sentences". */
  asked: string
  rule: Json
  join(parts: string[]): string
}

function layoutOf(form: Form, random: Random): Layout {
  const count = random.int(form === 'sentences' ? 1 : 2, MAX_PARTS)
  const lines = (asked: string, mark: (at: number) => string, gap = '\n'): Layout => ({
    count,
    asked,
    rule: count,
    join: (parts) => parts.map((part, at) => mark(at) + part).join(gap),
  })
  switch (form) {
    case 'sentences':
      return lines(count === 1 ? '1 sentence' : `${count} sentences`, () => '', ' ')
    case 'bullets':
      return lines(`${count} bullet points`, () => '- ')
    case 'numbered':
      return lines(`a numbered list of ${count} items`, (at) => `${at + 1}. `)
    case 'paragraphs':
      return lines(`${count} paragraphs`, () => '', '\n\n')
    case 'sections': {
      const titles = random.shuffle(TITLES).slice(0, 2)
      const asked = `a section "${titles[0]}" and then a section "${titles[1]}"`
      return { ...lines(asked, (at) => `${titles[at]}: `), count: 2, rule: titles }
    }
  }
}

/** A list or a section starts with its own mark, and a closing phrase would add to a count of sentences. */
const fits = (rule: Rule, form: Form): boolean =>
  rule === 'startsWith' ? form === 'sentences' || form === 'paragraphs' : rule !== 'endsWith' || form !== 'sentences'

/** The task at `index` of a split's endless list. Its reference is one reply that keeps every rule. */
export function writingTask({ forms, rules }: WritingOptions, seed: number, split: Split, index: number): Task {
  const random = createRandom(seed, 'writing', split, index)
  const form = forms[index % forms.length]!
  const topic = random.pick(topicsOf(split))
  const { count, asked, rule, join } = layoutOf(form, random)
  const chosen = random.shuffle(RULES.filter((one) => fits(one, form))).slice(0, rules)
  const draw = <T>(one: Rule, choices: readonly T[]): T | undefined =>
    chosen.includes(one) ? random.pick(choices) : undefined

  const letters = draw('case', ['lower', 'upper'] as const)
  const cased = (text: string): string =>
    letters === 'lower' ? text.toLowerCase() : letters === 'upper' ? text.toUpperCase() : text
  const banned = draw('banned', BANNED)
  const allowed = (texts: string[]): string[] => texts.filter((text) => avoids(text, banned))
  const [opening, ending] = [draw('startsWith', OPENINGS), draw('endsWith', allowed(ENDINGS))]
  const qualities = random.shuffle(QUALITIES)
  const required = chosen.includes('required') ? [topic, qualities[0]!] : [topic]
  const words = { min: WORDS_PER_PART.min * count, max: WORDS_PER_PART.max * count }

  const frames = [random.pick(allowed(OPENERS)), ...random.shuffle(banned === 'it' ? OPENERS : allowed(FOLLOWERS))]
  const parts = frames.slice(0, count).map((frame, at) => {
    const sentence = frame.replace(/[TQ]/g, (slot) => (slot === 'T' ? topic : qualities[at]!))
    return at === 0 && opening ? `${opening}, ${sentence}` : capital(sentence)
  })
  const prompt = [
    `Write ${asked} about the ${topic}.`,
    `Use ${words.min} to ${words.max} words.`,
    ...required.map((word, at) => `${at === 0 ? 'Include' : 'Also include'} "${word}".`),
    banned && `Do not use the word "${banned}".`,
    letters && `Use only ${letters} case.`,
    opening && `Start with "${cased(opening)}".`,
    ending && `End with "${cased(ending)}"`,
  ]
    .filter(Boolean)
    .join(' ')
  const guidelines = {
    [form]: rule,
    words,
    required,
    ...(banned && { banned: [banned] }),
    ...(letters && { case: letters }),
    ...(opening && { startsWith: cased(opening) }),
    ...(ending && { endsWith: cased(ending) }),
  }
  return {
    id: `writing-${deriveSeed(prompt).toString(36)}`,
    prompt,
    reference: cased(join(parts) + (ending ? ` ${ending}` : '')),
    domain: 'writing',
    fields: { guidelines },
  }
}
