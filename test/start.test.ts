// What keeps the command quick to start. `npm run -s bench -- start` times it.
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { scratch } from './support/scratch.js'

/** The packages that the command runs code from, and the files. */
function loadedBy(...args: string[]): { packages: string[]; files: string[] } {
  const list = join(scratch(), 'loaded.json')
  const probe = pathToFileURL(join(root, 'test/support/list-loaded.js')).href
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', probe, join(root, 'core/cli/dist/bin.js'), ...args],
    {
      env: { ...process.env, LIST_LOADED_TO: list },
      encoding: 'utf8',
    },
  )
  expect(status, stderr).toBe(0)
  const files: string[] = JSON.parse(readFileSync(list, 'utf8')).filter((url: string) => url !== probe)
  const packageOf = (url: string) =>
    (/.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url) ?? /.*\/(\w+\/[^/]+)\/dist\//.exec(url))?.[1] ?? url
  return { packages: [...new Set(files.map(packageOf))], files }
}

const ALWAYS = [
  'core/cli',
  'core/contracts',
  'core/faults',
  'core/kernel',
  'core/hub',
  'core/run',
  'core/stored-config',
  'core/text',
  'core/grading',
  'awilix',
  'commander',
  'fastest-levenshtein',
  'import-meta-resolve',
]

test('rlvr --help loads no plugin and no heavy library', () => {
  const { packages, files } = loadedBy('--help')
  expect(packages).toContain('commander')
  expect(packages.filter((name) => !ALWAYS.includes(name))).toEqual([])
  expect(files.length).toBeLessThan(50)
})

test('rlvr verify math loads only what reads and grades a row', () => {
  const rows = join(scratch(), 'rows.jsonl')
  writeFileSync(rows, `${JSON.stringify({ reference: '1/2', response: 'It is \\boxed{0.5}.' })}\n`)
  const allowed = [
    ...ALWAYS,
    'core/answers',
    'core/signal',
    ...['ajv', 'fast-deep-equal'],
    ...['reward', 'data', 'extract', 'verifier-math'].map((name) => `plugins/${name}`),
    ...['strip-json-comments', 'p-limit', 'p-map', 'yocto-queue', 'fraction.js'],
  ]
  const { packages, files } = loadedBy('verify', 'math', rows)
  expect(packages).toContain('plugins/verifier-math')
  expect(packages.filter((name) => !allowed.includes(name))).toEqual([])
  // A file costs about a millisecond.
  expect(files.length).toBeLessThan(100)
  // Options are checked by precompiled validators, which need none of ajv's compiler.
  expect(files.filter((url) => /ajv\/dist\/(?!runtime)/.test(url))).toEqual([])
})
