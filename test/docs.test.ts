import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { cellsOf, notebooks, pages, proseOf, read } from './docs/markdown.js'

const prose = (page: string) => proseOf(notebooks.includes(page) ? cellsOf(page, 'markdown') : read(page))
const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  )

test.for([...pages, ...notebooks])('the links of %s lead somewhere', (page) => {
  const links = [
    ...prose(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ]
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})

test('the index lists every page', () => {
  const index = read('docs/README.md')
  const others = pages.filter((page) => dirname(page) === 'docs' && basename(page) !== 'README.md')
  expect(others.filter((page) => !index.includes(`](${basename(page)})`))).toEqual([])
})

// The glossary's words replace these. Code spans are left out, since exported names stay as they are.
const NOT_OUR_WORDS = /\b(repl(y|ies)|earns?|pays for|cure|mend|poses|data sets?|optimiser|cut off|hands over)\b/gi

test.for([...pages, ...notebooks])('%s has one word for each thing', (page) => {
  expect(
    prose(page)
      .replace(/`[^`\n]*`/g, '')
      .match(NOT_OUR_WORDS),
  ).toBeNull()
})
