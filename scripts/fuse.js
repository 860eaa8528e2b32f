// Joins the compiled modules of the packages that quick commands load. Node spends about a millisecond on each file.
import { readFileSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { build } from 'esbuild'
import { filesBelow, readManifest, root } from './workspace.js'

const PACKAGES = [
  'core/contracts',
  'core/faults',
  'core/kernel',
  'core/answers',
  'core/hub',
  'core/run',
  'core/stored-config',
  'core/signal',
  'plugins/data',
  'plugins/extract',
  'plugins/reward',
  'plugins/verifier-math',
]

for (const folder of PACKAGES) {
  const dist = join(root, folder, 'dist')
  const exported = Object.values(readManifest(join(root, folder)).exports ?? {}).map((path) => relative('dist', path))
  const isEntry = (/** @type {string} */ file) => exported.includes(file) || file.startsWith('testing')
  const modules = filesBelow(dist).filter((file) => file.endsWith('.js'))
  const located = modules.find((file) => /URL\(.*import\.meta/.test(readFileSync(join(dist, file), 'utf8')))
  if (located) throw new Error(`${folder}: ${located} finds a file by its own place. Take the package out of PACKAGES.`)
  const { metafile } = await build({
    absWorkingDir: dist,
    entryPoints: modules.filter(isEntry).map((file) => `./${file}`),
    outbase: '.',
    outdir: '.',
    allowOverwrite: true,
    bundle: true,
    // What is imported on first use stays in a file of its own.
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    // The workspace's `paths` would pull other packages in.
    tsconfigRaw: {},
    metafile: true,
  })
  for (const file of Object.keys(metafile.inputs)) if (!(file in metafile.outputs)) rmSync(join(dist, file))
}
