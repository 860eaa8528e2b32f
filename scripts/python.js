// The Python environment that holds the peers for tests and benchmarks. Run this file to set it up.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { root } from './workspace.js'

/** @param {string} name */
export const cacheFolder = (name) => join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'rlvr', name)

/** @param {string} name */
function environment(name) {
  const home = cacheFolder(name)
  const python = join(home, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python')
  return { home, python, stamp: join(home, 'requirements.txt') }
}

/** @param {string} name @param {string} file Its pins, in test/python. @returns {string} The interpreter. */
function install(name, file, base = 'python3') {
  const { home, python, stamp } = environment(name)
  const requirements = join(root, 'test/python', file)
  const wanted = readFileSync(requirements, 'utf8')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return python
  /** @param {string} command @param {string[]} args */
  const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] })
  if (!existsSync(python)) run(base, '-m', 'venv', home)
  run(python, '-m', 'pip', 'install', '--quiet', 'uv')
  run(python, '-m', 'uv', 'pip', 'install', '--quiet', '--requirement', requirements)
  writeFileSync(stamp, wanted)
  return python
}

const peers = environment('python')

/** @returns {string | undefined} The interpreter, if it is set up. `RLVR_PYTHON` names another. */
export const findPython = () => process.env.RLVR_PYTHON ?? (existsSync(peers.stamp) ? peers.python : undefined)

/** @returns {string} The interpreter, installed first if need be. */
export const ensurePython = () => process.env.RLVR_PYTHON || install('python', 'requirements.txt')

/** @returns {string} An interpreter with the trackers, whose many dependencies stay out of the peers' way. */
export const ensureTrackers = () => install('trackers', 'trackers.txt')

/** @returns {string} An interpreter that serves OpenEnv environments. */
export const ensureOpenEnv = () => install('openenv', 'openenv.txt')

/** @returns {string} An interpreter that runs notebooks. */
export const ensureJupyter = () => install('jupyter', 'jupyter.txt')

/** @returns {string} An interpreter with only what the offline GPU kit needs. `RLVR_KIT_PYTHON` names another. */
export const ensureKitPython = () =>
  process.env.RLVR_KIT_PYTHON || install('gpu-kit-python', 'gpu-kit.txt', 'python3.12')

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(ensurePython())
