// Assembles `dist/`, which is all that a git install or a tarball of the root package receives.
// It holds our packages and their locked dependencies, so the user's npm runs no install script:
// onnxruntime-node's would download CUDA libraries, and fail on a machine that cannot reach them.
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { entryPoints, reExport } from './umbrella.js'
import { packageFolders, readManifest, root, say } from './workspace.js'

const dist = join(root, 'dist')
const ours = packageFolders().map((folder) => realpathSync(join(root, folder)))
/** @type {Map<string, string>} From a package's place in `dist` to its source. */
const placed = new Map()

/** Node's own search, up from `from`. @param {string} name @param {string} from @param {(path: string) => boolean} has */
function lookUp(name, from, has) {
  for (let dir = from; dir !== dirname(dir); dir = dirname(dir)) {
    const path = join(dir, 'node_modules', name)
    if (has(path)) return path
  }
  return undefined
}

/** @param {string} source @param {string} path @returns {boolean} */
function isNeeded(source, path) {
  const [top = '', ...rest] = relative(source, path).split(sep)
  if (rest.includes('__pycache__')) return false
  if (ours.includes(source))
    return ['', 'package.json', 'README.md', ...(readManifest(source).files ?? [])].includes(top)
  if (source.endsWith('onnxruntime-node') && top === 'bin') {
    const [, platform = process.platform, arch = process.arch] = rest
    return platform === process.platform && arch === process.arch
  }
  return top !== 'node_modules' && !path.endsWith('.map')
}

for (const source of ours) placed.set(join(dist, 'node_modules', readManifest(source).name), source)
// The map grows while it is walked, so each dependency gets its turn. A second version nests under its user.
for (const [place, source] of placed) {
  const { dependencies, optionalDependencies, peerDependencies } = readManifest(source)
  const peers = ours.includes(source) ? {} : peerDependencies
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peers })) {
    const found = lookUp(name, source, existsSync)
    const visible = lookUp(name, place, (path) => placed.has(path))
    if (!found || (visible && placed.get(visible) === realpathSync(found))) continue
    placed.set(join(visible ? place : dist, 'node_modules', name), realpathSync(found))
  }
}

say('Copying the packages into dist/, for npm to pack.')
rmSync(dist, { recursive: true, force: true })
for (const [place, source] of placed) {
  mkdirSync(place, { recursive: true })
  const filter = (/** @type {string} */ path) => isNeeded(source, path)
  for (const name of readdirSync(source)) cpSync(join(source, name), join(place, name), { recursive: true, filter })
}

const declarations = entryPoints().map(({ file, specifier, code }) => {
  writeFileSync(join(dist, `${file}.js`), reExport(file, specifier))
  // By path, since the name would lead back here through `packages.d.ts`.
  const types = `/// <reference path="./packages.d.ts" />\n${reExport(file, `./node_modules/${code}`)}`
  writeFileSync(join(dist, `${file}.d.ts`), types)
  return file === 'index' ? '' : `declare module '${specifier}' {\n${reExport(file, `rlvr/${file}`)}}\n`
})
// The command resolves `@rlvr/*` for configs and outside plugins. This does the same for the compiler.
writeFileSync(join(dist, 'packages.d.ts'), declarations.join(''))
cpSync(join(root, 'core/cli/schema.json'), join(dist, 'schema.json'))
const command = "#!/usr/bin/env node\nimport './node_modules/@rlvr/cli/dist/bin.js'\n"
writeFileSync(join(dist, 'rlvr.js'), command, { mode: 0o755 })
