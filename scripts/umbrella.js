// The package `rlvr` for a registry or for tarballs: it depends on every other package, and exports each by a short name.
// A git install gets the same names from scripts/bundle.js, with the packages inside.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { entryPoints, packageFolders, readManifest, reExport, root } from './workspace.js'

/** @returns {string} The folder that it wrote. */
export function writeUmbrella() {
  const folder = join(root, '.cache/umbrella')
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(join(folder, 'dist'), { recursive: true })
  const { scripts: _, ...manifest } = /** @type {import('./workspace.js').Manifest & { scripts?: object }} */ (
    readManifest(root)
  )
  const ours = packageFolders().map((one) => readManifest(join(root, one)))
  const dependencies = Object.fromEntries(ours.map(({ name, version }) => [name, version]))
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify({ ...manifest, dependencies }, null, 2)}\n`)

  for (const { file, specifier } of entryPoints()) {
    for (const ending of ['js', 'd.ts'])
      writeFileSync(join(folder, `dist/${file}.${ending}`), reExport(file, specifier))
  }
  const command = "#!/usr/bin/env node\nawait import(new URL('bin.js', import.meta.resolve('@rlvr/cli')).href)\n"
  writeFileSync(join(folder, 'dist/rlvr.js'), command, { mode: 0o755 })
  cpSync(join(root, 'core/cli/schema.json'), join(folder, 'dist/schema.json'))
  for (const path of ['README.md', 'LICENSE', ...(manifest.files ?? []).filter((one) => one !== 'dist')])
    cpSync(join(root, path), join(folder, path), { recursive: true })
  return folder
}
