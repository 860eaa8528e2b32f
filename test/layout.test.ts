// How the packages depend on each other. The linter checks each import against the manifests and biome.json.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packageFolders, readManifest, root } from '../scripts/workspace.js'

type Edge = [from: string, to: string]

const manifests = packageFolders().map((folder) => readManifest(join(root, folder)))
const nodeOf = (name: string) => name.replace('@rlvr/', '').replace(/^(plugin|preset)-.*/, '$1s')

const declared = manifests.flatMap(({ name, dependencies, peerDependencies }) =>
  Object.keys({ ...dependencies, ...peerDependencies })
    // A preset may build on another.
    .filter((other) => other.startsWith('@rlvr/') && !(nodeOf(name) === 'presets' && nodeOf(other) === 'presets'))
    .map((other): Edge => [nodeOf(name), nodeOf(other)]),
)

const drawn = [
  ...readFileSync(join(root, 'docs/architecture.md'), 'utf8').matchAll(/^ +(.+?) (?:-- ".*" )?--> (.+)$/gm),
].flatMap(([, from, to]) => from.split(' & ').flatMap((one) => to.split(' & ').map((other): Edge => [one, other])))

/** Every pair with a path between them. The set grows while it is walked. */
function paths(edges: Edge[]): string[] {
  const found = new Set(edges.map((edge) => edge.join(' > ')))
  for (const path of found) {
    const [start, end] = path.split(' > ')
    for (const [from, to] of edges) if (from === end) found.add(`${start} > ${to}`)
  }
  return [...found].sort()
}

test("the manual's diagram matches the packages' dependencies", () => {
  expect(paths(drawn)).toEqual(paths(declared))
})

test('packages form no circle, and no plugin depends on a plugin', () => {
  expect(paths(declared).filter((path) => /^(.+) > \1$/.test(path))).toEqual([])
})

test('each package has a README', () => {
  expect(packageFolders().filter((folder) => !existsSync(join(root, folder, 'README.md')))).toEqual([])
})

test('the lockfile names no registry', () => {
  expect(readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8')).not.toMatch(/tarball:|registry\./)
})
