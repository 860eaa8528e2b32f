// Writes a tarball of each package: `npm run pack -- [NAME...] [--out DIR]`. It publishes nothing.
import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { archiveTexts } from '../plugins/create/dist/archive.js'
import { umbrella } from './umbrella.js'
import { packageFolders, pnpm, readManifest, root, tarballName } from './workspace.js'

const manifests = new Map(
  packageFolders()
    .map((folder) => readManifest(join(root, folder)))
    .map((manifest) => [manifest.name, manifest]),
)

/** @param {string} problem @returns {never} */
function refuse(problem) {
  console.error(`${problem}\nUsage: npm run pack -- [NAME...] [--out DIR]`)
  process.exit(2)
}

function readArguments() {
  try {
    return parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true })
  } catch (error) {
    return refuse(/** @type {Error} */ (error).message)
  }
}

/** As in a config, a short name is a preset before it is a plugin. @param {string} name */
function fullName(name) {
  const spellings = [name, `@rlvr/${name}`, `@rlvr/preset-${name}`, `@rlvr/plugin-${name}`]
  const known = [...manifests.keys()].join(', ').replaceAll('@rlvr/', '')
  return spellings.find((one) => manifests.has(one)) ?? refuse(`There is no package "${name}". There are: ${known}.`)
}

const { values, positionals } = readArguments()
const out = values.out ? resolve(process.env.INIT_CWD ?? '.', values.out) : join(root, 'packs')
const chosen = new Set(positionals.length > 0 ? positionals.map(fullName) : manifests.keys())
// No registry can supply what these need, so that is packed too. The set grows while it is walked.
for (const name of chosen) {
  const { dependencies, peerDependencies } = manifests.get(name) ?? {}
  for (const needed of Object.keys({ ...dependencies, ...peerDependencies })) {
    if (manifests.has(needed)) chosen.add(needed)
  }
}

mkdirSync(out, { recursive: true })
// pnpm turns `workspace:` ranges into versions, and adds the licence.
pnpm(['--recursive', ...[...chosen].map((name) => `--filter=${name}`), 'pack', '--pack-destination', out], 'ignore')
for (const manifest of manifests.values()) if (chosen.has(manifest.name)) console.log(join(out, tarballName(manifest)))
// Whoever has the command can import from `rlvr`.
if (chosen.has('@rlvr/cli')) {
  const file = join(out, tarballName(readManifest(root)))
  await archiveTexts(umbrella([...chosen]), file)
  console.log(file)
}
