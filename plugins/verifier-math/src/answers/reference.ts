// The answer inside a reference, which may be bare, in `$…$`, or a whole worked solution.

import { boxesIn, parseJson } from '@rlvr/answers'
import { isUnitWord } from '../syntax/units.js'
import { FUNCTIONS } from '../syntax/vocabulary.js'

const BOX = /\\(?:boxed|fbox|framebox)(?:\s*\{| +([^\s${]+))/g

/** Each box, with the text since the one before. A box that is never closed holds nothing. */
const boxesOf = (text: string): { content: string; gap: string }[] =>
  [...boxesIn(text, BOX)].map(({ start, content }, at, all) =>
    content === undefined ? { content: '', gap: '' } : { content, gap: text.slice(all[at - 1]?.end, start) },
  )

/** The different things that a completion boxes after its thinking, each with any `x =` before its box. */
export function boxedParts(reply: string): string[] {
  const named = new Set<string>()
  for (const { content, gap } of boxesOf(reply.slice(reply.lastIndexOf('</think>') + 1))) {
    const [name = ''] = (!content.includes('=') && /(?<=^|[\s$(,])[a-z](?:_\d)? ?= ?$/.exec(gap.slice(-20))) || []
    named.add(name + content)
  }
  return [...named]
}

/** What a solution's last box holds. Boxes side by side, as in `\boxed{2} and \boxed{3}`, make a list. */
function boxedIn(solution: string): string | undefined {
  let answer: string | undefined
  for (const { content, gap } of boxesOf(solution)) {
    const link = gap.replace(/[\s$]|\\(?:text|q?quad)|[{}]/g, '')
    const listed: boolean = answer !== undefined && answer !== content && /^(?:,|,?(?:and|or))(?:[a-z]=)?$/.test(link)
    answer = listed ? `${answer}, ${content}` : content
  }
  return answer
}

const COUNTED = /(?<=(?:^|[;,] )[-$]{0,2}[\d.,/: ]{0,40}\d%?) \(([^()\\=]{1,60})\)(?=$|[;,] )/g
const isWord = (run: string): boolean =>
  /^(?=.*[aeiouy])[a-z]{3,}$|^[A-Z]+s$/i.test(run) && !/^(?:[a-dx-z]{3}|base|mod|about|approx\w*)$/.test(run)

/** `23 (hats)` is 23, and `5 (cm)` is 5 cm. `4 (ab)` and `2 (sin x)` are products. */
function withoutNoun(whole: string, noun: string): string {
  const runs = noun.match(/[a-z]+/gi) ?? []
  if (/^[$%°]/.test(noun)) return noun
  const areUnits = runs.length > 0 && runs.every((run) => isUnitWord(run.toLowerCase()))
  if (areUnits && /^[a-z ./]+(?:\^?[23])?$/i.test(noun)) return ` \\text{ ${noun.replace(/\^?(\d)$/, '^$1')}}`
  return runs.some(isWord) && !runs.some((run) => FUNCTIONS.has(run) || run === 'or') ? '' : whole
}

const LAST_LINE = /^(?:.*####|A:(?!\w:)|(?:Final )?Answer:|.*\bThe (?:final )?answer is:?)(.+)$/i

/** A JSON list of strings holds the parts of one answer. */
const STRINGS = /^\[\s*".*"\s*\]$/s

export function answerIn(reference: string): string {
  const text = reference
    .trim()
    .replace(STRINGS, (list) => (parseJson(list) as string[] | undefined)?.join(', ') ?? list)
  const line = text.slice(text.lastIndexOf('\n') + 1)
  // "A:B" alone is a ratio.
  const marked =
    line.length < 2000 && !/^A:\S/.test(text) && !line.includes('\\boxed') ? LAST_LINE.exec(line)?.[1] : undefined
  const isTagged = text.endsWith('</answer>') && !text.includes('\\boxed')
  const tagged = isTagged ? text.slice(text.lastIndexOf('<answer>') + 8, -9) : undefined
  const answer = (tagged ?? (line.includes('####') ? marked : undefined) ?? boxedIn(text) ?? marked ?? text).trim()
  return answer.length > 200 ? answer : answer.replace(COUNTED, withoutNoun)
}
