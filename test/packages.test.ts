// Each package as a stranger receives it: packed, then unpacked.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { tmpdir } from 'node:os'
import { join, sep } from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { filesBelow, packageFolders, readManifest, root, tarballName } from '../scripts/workspace.js'
import { scratch } from './support/scratch.js'
import { pack, run } from './support/shell.js'

const manifests = packageFolders().map((folder) => readManifest(join(root, folder)))
let packs: string
beforeAll(() => {
  packs = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
  pack(packs)
})
afterAll(() => rmSync(packs, { recursive: true, force: true }))

/** The code and types in a folder. A template literal holds code that is only written out. */
const codeIn = (folder: string): string =>
  filesBelow(folder)
    .map((file) => readFileSync(join(folder, file), 'utf8').replace(/=>? `[^`]*`/g, ''))
    .join('\n')

function packagesNamedIn(code: string): string[] {
  const form =
    /^(?:import|export|\})[^'"\n]*from ['"]([^'"]+)['"];?$|\b(?:import|require|resolve)\(['"]([^'"]+)['"]\)/gm
  const specifiers = [...code.matchAll(form)].map(([, plain, called]) => plain ?? called)
  const bare = specifiers.filter((name) => /^[@a-z]/.test(name) && !isBuiltin(name))
  return [...new Set(bare.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)![0]))]
}

test.for(manifests)('$name can be published on its own', async (source) => {
  const folder = join(scratch(), 'package')
  mkdirSync(folder)
  run(folder, 'tar', '-xzf', join(packs, tarballName(source)), '--strip-components=1')
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

  const { messages, pkg } = await publint({ pkgDir: folder, pack: false, level: 'warning' })
  expect(messages.map((message) => formatMessage(message, pkg, { color: false }))).toEqual([])
  expect(manifest).toMatchObject({
    version: readManifest(root).version,
    license: 'MIT',
    description: expect.any(String),
  })
  expect(JSON.stringify(manifest)).not.toMatch(/workspace:|file:|"scripts"/)
  // A peer, so that a project holds one kernel and one set of contracts.
  const { '@rlvr/core': kernel, '@rlvr/contracts': contracts } = manifest.peerDependencies ?? {}
  if (!/^@rlvr\/(core|contracts)$/.test(manifest.name)) expect(kernel ?? contracts).toBe(`^${manifest.version}`)

  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toMatch(new RegExp(`^# ${manifest.name}\\n\\n\\S`))
  expect(['LICENSE', 'dist/index.js', 'dist/index.d.ts'].filter((file) => !existsSync(join(folder, file)))).toEqual([])
  const needed =
    /^(package\.json|README\.md|LICENSE|bin\.js|schema\.json|dist\/.*\.(c?js|d\.ts)|python\/.*\.(py|txt)|assets\/.*)$/
  const files = filesBelow(folder).map((file) => file.replaceAll(sep, '/'))
  expect(files.filter((file) => !needed.test(file) || file.includes('.test.'))).toEqual([])

  const named = packagesNamedIn(codeIn(join(folder, 'dist'))).filter((name) => name !== manifest.name)
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
  expect(
    named.filter((name) => !declared.includes(name)),
    'imported, but not declared',
  ).toEqual([])
  // By the source, since an import for types alone leaves no trace in what is shipped.
  const written = codeIn(join(root, packageFolders()[manifests.indexOf(source)]!, 'src'))
  expect(
    Object.keys(manifest.dependencies ?? {}).filter((name) => !new RegExp(`'${name}['/]`).test(written)),
    'never imported',
  ).toEqual([])
})

test('packing one package packs what it needs, and no more', () => {
  const folder = scratch()
  const printed = pack(folder, 'verifier-math')
  const needed = ['answers', 'contracts', 'core', 'faults', 'http', 'hub', 'run', 'plugin-verifier-math'].map(
    (name) => `rlvr-${name}-1.0.0.tgz`,
  )
  expect(printed.toSorted()).toEqual(needed.map((file) => join(folder, file)).sort())
  expect(readdirSync(folder)).toHaveLength(needed.length)
  expect(() => pack(folder, 'lojic')).toThrow(/no package "lojic"/)
})
