// The manual's pages, and the samples in them.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageFolders, root } from '../../scripts/workspace.js'

const pagesIn = (folder: string) =>
  readdirSync(join(root, folder)).flatMap((file) => (file.endsWith('.md') ? join(folder, file) : []))

export const pages = ['.', 'docs', 'docs/notebooks', 'test/gpu', 'test/bench', ...packageFolders()].flatMap(pagesIn)

export interface Sample {
  /** Such as `docs/data.md:14`. */
  place: string
  language: string
  code: string
  /** The file that its first line names, as `// anagram.ts` does. */
  file?: string
  /** `usage`: a synopsis with placeholders. `no-run`: it needs what the tests lack, and the page says what. */
  mark?: 'usage' | 'no-run'
}

const LANGUAGES = ['ts', 'yaml', 'json', 'sh', 'python', 'text', 'mermaid']
const FENCE = /^( *)(```+|~~~+)(.*)\n([\s\S]*?)^\1\2$/gm

export const read = (page: string): string => readFileSync(join(root, page), 'utf8')

export const proseOf = (markdown: string): string => markdown.replace(FENCE, '')

/** Throws for a block that no test would look at. */
export function samplesOf(page: string, markdown = read(page)): Sample[] {
  if (/^\s*(```|~~~)/m.test(proseOf(markdown))) throw new Error(`${page} has a fence that is not closed.`)
  if (/\n\n {4}(?![-*] |\d+\. )\S/.test(proseOf(markdown))) throw new Error(`${page} has indented code. Fence it.`)
  return [...markdown.matchAll(FENCE)].map((match) => {
    const [, indent, , info, body] = match as unknown as string[]
    const place = `${page}:${markdown.slice(0, match.index).split('\n').length}`
    const code = body!.replace(new RegExp(`^${indent}`, 'gm'), '')
    const [, language = '', usage, noRun] = /^(\w+)(?: (usage)| (no-run)="[^"]+")?$/.exec(info!) ?? []
    const mark = (usage ?? noRun) as Sample['mark']
    if (!LANGUAGES.includes(language) || (mark && language !== 'sh')) {
      throw new Error(`${place}: no test covers a block of "${info}". See "Samples" in CONTRIBUTING.md.`)
    }
    if (language === 'text' && /^(\$ )?(rlvr|npm|npx) /m.test(code)) {
      throw new Error(`${place}: "text" is for output. Put commands in a block of "sh".`)
    }
    const file = language === 'sh' ? undefined : /^(?:\/\/|#) ([\w.-]+\.(?:ts|yaml))\b/.exec(code)?.[1]
    return { place, language, code, file, mark }
  })
}

/** What stands between single backticks in the prose. */
export const spansOf = (markdown: string): string[] =>
  [...proseOf(markdown).matchAll(/`([^`]+)`/g)].map(([, span]) => span!.replace(/\s+/g, ' '))

/** A notebook's cells of one type, joined. */
export function cellsOf(notebook: string, type: 'code' | 'markdown'): string {
  const cells: { cell_type: string; source: string[] }[] = JSON.parse(read(notebook)).cells
  return cells.flatMap(({ cell_type, source }) => (cell_type === type ? source.join('') : [])).join('\n\n')
}

export const notebooks = readdirSync(join(root, 'docs/notebooks')).flatMap((file) =>
  file.endsWith('.ipynb') ? join('docs/notebooks', file) : [],
)
