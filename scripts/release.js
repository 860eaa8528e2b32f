// Packs every package and publishes the tarballs: `npm run release -- [--publish] [--tag TAG] [--registry URL]`.
// Without `--publish` it is a dry run, which uploads nothing.
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { KERNEL_VERSION } from '../core/kernel/dist/index.js'
import { packageFolders, readManifest, root, run, say, tarballName } from './workspace.js'

const { values } = parseArgs({
  options: { publish: { type: 'boolean' }, tag: { type: 'string', default: 'latest' }, registry: { type: 'string' } },
})

/** Each comes after those that it needs, so a release that stops halfway leaves none that cannot be installed. */
function inOrder() {
  const manifests = packageFolders().map((folder) => readManifest(join(root, folder)))
  /** @type {Set<import('./workspace.js').Manifest>} */
  const ordered = new Set()
  /** @param {import('./workspace.js').Manifest} manifest */
  function add(manifest) {
    const needs = { ...manifest.dependencies, ...manifest.peerDependencies }
    for (const other of manifests) if (other.name in needs && !ordered.has(other)) add(other)
    ordered.add(manifest)
  }
  manifests.forEach(add)
  return [...ordered, readManifest(root)]
}

const manifests = inOrder()
const strays = manifests.filter(({ version }) => version !== KERNEL_VERSION).map(({ name }) => name)
const obstacles = [
  strays.length > 0 && `These do not have the kernel's version, ${KERNEL_VERSION}: ${strays.join(', ')}.`,
  !readFileSync(join(root, 'CHANGELOG.md'), 'utf8').includes(`\n## ${KERNEL_VERSION}\n`) &&
    `CHANGELOG.md has no heading "## ${KERNEL_VERSION}". Give "Unreleased" that name.`,
  execFileSync('git', ['status', '--porcelain'], { cwd: root }).length > 0 && 'There are uncommitted changes.',
].filter((obstacle) => obstacle !== false)
if (values.publish && obstacles.length > 0) {
  say(`Nothing was published.\n${obstacles.join('\n')}`)
  process.exit(2)
}

const out = join(root, '.cache/release')
rmSync(out, { recursive: true, force: true })
run(process.execPath, ['scripts/pack.js', '--out', out], 'ignore')
const flags = [
  ...['--access=public', `--tag=${values.tag}`, '--loglevel=error', '--ignore-scripts'],
  ...(values.registry ? [`--registry=${values.registry}`] : []),
  // Offline, a dry run asks no registry whether the version exists.
  ...(values.publish ? [] : ['--dry-run', '--offline']),
]
for (const manifest of manifests) run('npm', ['publish', join(out, tarballName(manifest)), ...flags])
say(`${values.publish ? 'Published' : 'A release would publish'} ${manifests.length} packages as ${KERNEL_VERSION}.`)
for (const obstacle of obstacles) say(`Before --publish: ${obstacle}`)
