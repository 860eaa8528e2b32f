// Installs and builds whatever is out of date. Runs in a bare clone, so it uses Node alone.
// With `--lean`, it leaves out what only a contributor needs: the tools for tests, and the type check.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { filesBelow, packageFolders, pnpm, root, run, say } from './workspace.js'

/** @param {string} name @param {string[]} inputs @param {string[]} outputs @param {() => void} work */
function whenChanged(name, inputs, outputs, work) {
  const hash = createHash('sha256')
  for (const file of inputs) hash.update(file).update(readFileSync(join(root, file)))
  const [stamp, digest] = [join(root, 'node_modules', `.rlvr-${name}`), hash.digest('hex')]
  const present = outputs.every((output) => existsSync(join(root, output)))
  if (present && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  work()
  writeFileSync(stamp, digest)
}

/** One compiler run covers the workspace; this hands each package its share. @param {string} folder */
function publish(folder) {
  const [from, to] = [join(root, '.cache/build', folder, 'src'), join(root, folder, 'dist')]
  const built = filesBelow(join(root, folder, 'src'))
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
    .flatMap((file) => [file.replace(/ts$/, 'js'), file.replace(/ts$/, 'd.ts')])
  for (const file of filesBelow(to)) if (!built.includes(file)) rmSync(join(to, file))
  for (const file of built) {
    mkdirSync(dirname(join(to, file)), { recursive: true })
    writeFileSync(join(to, file), readFileSync(join(from, file)))
  }
}

const lean = process.argv.includes('--lean') && !existsSync(join(root, 'test/node_modules'))
const folders = packageFolders()
const manifests = ['pnpm-lock.yaml', ...folders.map((folder) => join(folder, 'package.json'))]
const sources = folders.flatMap((folder) => filesBelow(join(root, folder, 'src')).map((f) => join(folder, 'src', f)))
const finishers = ['scripts/fuse.js', 'scripts/precompile.js']
const outputs = folders.map((folder) => join(folder, 'dist'))

// pnpm does not restore hoisted packages that a change of its settings has removed.
whenChanged('settings', ['pnpm-workspace.yaml'], [], () => {
  rmSync(join(root, 'node_modules'), { recursive: true, force: true })
  mkdirSync(join(root, 'node_modules'))
})
// Scripts stay off: ours would recurse, and onnxruntime-node would download CUDA libraries.
whenChanged(lean ? 'installed-lean' : 'installed', manifests, [], () => {
  say('Installing dependencies.')
  const only = lean ? ['--filter=!test-tools'] : []
  pnpm(['install', '--frozen-lockfile', '--ignore-scripts', '--prod=false', '--loglevel=warn', ...only])
})
whenChanged('built', ['tsconfig.json', ...finishers, ...manifests, ...sources], outputs, () => {
  if (lean) say('Building.')
  run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.json', ...(lean ? ['--noCheck'] : [])])
  folders.forEach(publish)
  for (const script of finishers) run(process.execPath, [script])
})

const dashboard = join('plugins', 'dashboard')
const page = ['page', 'src'].flatMap((part) =>
  filesBelow(join(root, dashboard, part)).map((f) => join(dashboard, part, f)),
)
const shared = ['core/run/src/matching.ts', 'core/signal/src/stall.ts']
const bundler = join(dashboard, 'build.js')
whenChanged('page', ['pnpm-lock.yaml', bundler, ...shared, ...page], [join(dashboard, 'assets')], () =>
  run(process.execPath, [bundler]),
)
