// Markdown in which text from a run stays text.
import { printable } from '@rlvr/core'

/** For a line of prose or a table's cell. */
export const plain = (text: string): string =>
  printable(text.replace(/\s+/g, ' ').trim()).replace(/[\\`*_[\]<>|&#~$]|:(?=\/\/)|(?<=www)\./gi, '\\$&')

/** The fence is longer than any in the text. */
export function fenced(language: string, text: string): string {
  const fence = '`'.repeat([...text.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length + 1), 3))
  return `${fence}${language}\n${printable(text)}\n${fence}`
}

export const markdownTable = ([head = [], ...rows]: string[][]): string =>
  [head.map(plain), head.map(() => '---'), ...rows.map((row) => row.map(plain))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n')

/** Nothing, if it has no paragraphs. */
export function section(title: string, ...paragraphs: (string | false | undefined)[]): string[] {
  const kept = paragraphs.filter((text): text is string => Boolean(text))
  return kept.length > 0 ? [`## ${title}`, ...kept] : []
}
