import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/**
 * @typedef {Record<string, string>} Ranges
 * @typedef {{ name: string, version: string, files?: string[], dependencies?: Ranges,
 *   optionalDependencies?: Ranges, peerDependencies?: Ranges }} Manifest
 */

export const root = fileURLToPath(new URL('..', import.meta.url))

/** @param {string} dir @returns {Manifest} */
export const readManifest = (dir) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))

/** @returns {string[]} The packages' folders, relative to the root. */
export function packageFolders() {
  return ['core', 'plugins', 'presets']
    .filter((group) => existsSync(join(root, group)))
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name)))
    .filter((folder) => existsSync(join(root, folder, 'package.json')))
}

/** @param {string} dir @returns {string[]} Every file below `dir`, relative to it. */
export function filesBelow(dir) {
  if (!existsSync(dir)) return []
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(dir, entry.name)).map((file) => join(entry.name, file)) : [entry.name],
  )
}
