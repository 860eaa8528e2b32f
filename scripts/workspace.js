import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/**
 * @typedef {Record<string, string>} Ranges
 * @typedef {{ name: string, version: string, files?: string[], exports?: Record<string, string>, dependencies?: Ranges,
 *   optionalDependencies?: Ranges, peerDependencies?: Ranges }} Manifest
 */

export const root = fileURLToPath(new URL('..', import.meta.url))

/** @param {string} dir @returns {Manifest} */
export const readManifest = (dir) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))

/** @returns {string[]} The packages' folders, relative to the root. */
export function packageFolders() {
  return ['core', 'plugins', 'presets']
    .filter((group) => existsSync(join(root, group)))
    .flatMap((group) =>
      readdirSync(join(root, group))
        .sort()
        .map((name) => join(group, name)),
    )
    .filter((folder) => existsSync(join(root, folder, 'package.json')))
}

/** @param {string} dir @returns {string[]} Every file below `dir`, relative to it. */
export function filesBelow(dir) {
  if (!existsSync(dir)) return []
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(dir, entry.name)).map((file) => join(entry.name, file)) : [entry.name],
  )
}

/** @param {Manifest} manifest @returns {string} The name that npm and pnpm give its tarball. */
export const tarballName = ({ name, version }) => `${name.replace('@', '').replace('/', '-')}-${version}.tgz`

/** Tells of slow work. npm hides the output of a git dependency's build, but not its terminal. @param {string} text */
export function say(text) {
  if (!process.env._PACOTE_NO_PREPARE_) return console.error(text)
  try {
    writeFileSync('/dev/tty', `\rrlvr: ${text}\n`, { flag: 'r+' })
  } catch {
    // Nobody is watching.
  }
}

/**
 * Ends this process if the command fails. Its output goes to stderr, because stdout belongs to `--json`.
 * @param {string} command @param {string[]} args @param {2 | 'ignore'} output
 */
export function run(command, args, output = 2) {
  const shell = process.platform === 'win32' && ['npm', 'npx'].includes(command)
  const words = shell ? args.map((arg) => `"${arg}"`) : args
  const { status, error } = spawnSync(command, words, { cwd: root, stdio: ['ignore', output, 2], shell })
  if (status === 0) return
  console.error(`Failed: ${command} ${args.join(' ')}${error ? ` (${error.message})` : ''}`)
  process.exit(1)
}

/** @param {string[]} args @param {2 | 'ignore'} [output] */
export const pnpm = (args, output) => run('npx', ['-y', '--prefer-offline', 'pnpm@10', ...args], output)
