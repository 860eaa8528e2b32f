// The config schema, the option reference and the API report must be those that the packages give today.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loopHooks } from '@rlvr/core'
import { expect, test } from 'vitest'
import { API_FOLDER, generatedFiles } from '../scripts/generate/files.js'
import { filesBelow, packageFolders, root } from '../scripts/workspace.js'

const FIX = 'Run `npm run generate`. A line that changes or goes in api/ may break a user'

test('the generated files are current', async () => {
  const files = await generatedFiles()
  for (const [file, text] of files) {
    const path = join(root, file)
    const committed = existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : ''
    expect.soft(text, `${file} is out of date. ${FIX}`).toBe(committed)
  }
  const reports = readdirSync(join(root, API_FOLDER)).map((name) => `${API_FOLDER}/${name}`)
  expect(
    reports.filter((file) => !files.has(file)),
    FIX,
  ).toEqual([])
})

test('the reference has every hook and every error code', () => {
  const [hooks, errors] = ['hooks', 'errors'].map((name) => readFileSync(join(root, `docs/${name}.md`), 'utf8'))
  expect([...hooks.matchAll(/^ +ctx\.on\('(\w+)'/gm)].map(([, name]) => name)).toEqual([
    ...Object.keys(loopHooks),
    'metrics',
    'summary',
  ])
  const sources = packageFolders().flatMap((folder) =>
    filesBelow(join(root, folder, 'src')).map((file) => readFileSync(join(root, folder, 'src', file), 'utf8')),
  )
  const codes = [...sources.join().matchAll(/\bcode: '([a-z]+-[a-z-]+)'/g)].map(([, code]) => code)
  expect(codes.length).toBeGreaterThan(10)
  expect(codes.filter((code) => !errors.includes(`\`${code}\``))).toEqual([])
})
