import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { filesBelow, packageFolders, root } from '../scripts/workspace.js'

const pages = [
  'README.md',
  ...filesBelow(join(root, 'docs')).flatMap((file) => (file.endsWith('.md') ? join('docs', file) : [])),
  ...packageFolders().map((folder) => join(folder, 'README.md')),
]

const prose = (path: string) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```/gm, '')
const anchorsOf = (path: string) =>
  [...prose(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  )

test.for(pages)('the links of %s lead somewhere', (page) => {
  const path = join(root, page)
  const links = [
    ...prose(path)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ]
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(path), file) : path
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})
