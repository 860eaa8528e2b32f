// Finds the Python that runs the worker, or makes a private environment with the pinned versions.
import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { InputError, messageOf } from '@rlvr/core'
import { offTheClock } from '@rlvr/hub'

export const WORKER = fileURLToPath(new URL('../python/worker.py', import.meta.url))
/** It takes torchrun's arguments, and stops when its standard input closes. */
export const LAUNCHER = join(dirname(WORKER), 'launcher.py')
const REQUIREMENTS = join(dirname(WORKER), 'requirements.txt')
/** The oldest that the pinned versions support. */
const OLDEST = '3.11'
const INSTALL_MS = 60 * 60_000
const FIX = 'Or name a Python that has PyTorch and transformers, in engine.python or RLVR_PYTHON.'

const execute = promisify(execFile)
const interpreterOf = (home: string): string =>
  join(home, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python')

async function systemPython(): Promise<string> {
  const check = `import sys, venv, ensurepip; sys.exit(sys.version_info < (${OLDEST.replace('.', ', ')}))`
  for (const command of ['python3', 'python', 'python3.13', 'python3.12', 'python3.11', 'py']) {
    if (await execute(command, ['-c', check], { timeout: 60_000 }).catch(() => false)) return command
  }
  throw new InputError(`The PyTorch engine needs Python ${OLDEST} or newer, with venv. Install it. ${FIX}`)
}

/** Returns the interpreter. Each list of pins has its own environment, so versions of rlvr can live side by side. */
export async function ensurePython(say: (text: string) => void, signal: AbortSignal): Promise<string> {
  if (process.env.RLVR_PYTHON) return process.env.RLVR_PYTHON
  const pins = createHash('sha256')
    .update(await readFile(REQUIREMENTS))
    .digest('hex')
  const home = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rlvr', `torch-${pins.slice(0, 12)}`)
  // It is a download, so it does not count against a run's minutes.
  if (!existsSync(interpreterOf(home))) await offTheClock(() => install(home, say, signal))
  return interpreterOf(home)
}

async function install(home: string, say: (text: string) => void, signal: AbortSignal): Promise<void> {
  const system = await systemPython()
  say(`Installing PyTorch and transformers into ${home}. This happens once, and takes minutes and up to 6 GB.`)
  await mkdir(dirname(home), { recursive: true })
  // It is built beside its place and then renamed, so no run ever sees half an environment.
  const draft = await mkdtemp(`${home}-partial-`)
  try {
    const options = { signal, timeout: INSTALL_MS }
    await execute(system, ['-m', 'venv', draft], options)
    const pip = ['install', '--quiet', '--disable-pip-version-check', '--no-input', '--requirement', REQUIREMENTS]
    await execute(interpreterOf(draft), ['-m', 'pip', ...pip], options)
    // What is left there has lost its interpreter. If the interpreter is there, another run was quicker.
    if (!existsSync(interpreterOf(home))) await rm(home, { recursive: true, force: true })
    await rename(draft, home).catch((error: unknown) => existsSync(interpreterOf(home)) || Promise.reject(error))
  } catch (error) {
    signal.throwIfAborted()
    throw new Error(`PyTorch could not be installed. ${messageOf(error).trim().slice(-1500)}\nTry again. ${FIX}`)
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
}
