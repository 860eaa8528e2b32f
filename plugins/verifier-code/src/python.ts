// Finds bubblewrap and Python, and builds the command that starts one inside the other.
import { execFile } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import which from 'which'
import { SandboxError } from './jobs.js'
import type { Settings } from './options.js'
import type { Command } from './runner.js'

interface Interpreter {
  version: [number, number]
  program: string
  home: string[]
  libraries: string[]
  packages: string[]
  userPackages: string
  otherPackages: string[]
}

const SCRIPTS = fileURLToPath(new URL('../python', import.meta.url))
const SYSTEM = ['/lib', '/lib64', '/usr/lib', '/usr/lib64', '/etc/ld.so.cache', '/etc/alternatives']
/** Libraries and what they import. Other packages stay hidden, since one may hold a benchmark's solutions. */
const LIBRARIES = 'numpy scipy pandas dateutil six pytz tzdata sympy mpmath sortedcontainers'.split(' ')
const CHOSEN = '/packages'
const SCRATCH_BYTES = 16 << 20

const output = async (program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { timeout: 60_000 })).stdout

export const refusal = (why: string): SandboxError =>
  new SandboxError('no-sandbox', `Python code runs only in a sandbox, and ${why}`)

async function locate(python: string): Promise<Interpreter> {
  const fix = 'Install Python 3.9 or later, or name one in the option "python".'
  const found: Interpreter = await output(python, '-I', join(SCRIPTS, 'locate.py'))
    .then(JSON.parse)
    .catch((error) => {
      const last = error.stderr?.trim().split('\n').at(-1)
      throw refusal(
        `"${python}" ${error.code === 'ENOENT' ? 'was not found' : `failed (${last || error.message})`}. ${fix}`,
      )
    })
  if (found.version[0] === 3 && found.version[1] >= 9) return found
  throw refusal(`"${python}" is version ${found.version.join('.')}. ${fix}`)
}

/** Code can rearrange /tmp, so nothing that the judge imports may lie there. */
const inside = (path: string): string => path.replace(/^\/tmp\//, '/host/')

/** Each package's code and the libraries that its wheel brings, from the first of `folders` that has it. */
const filesOf = (names: string[], folders: string[]): string[] =>
  names.flatMap(
    (name) =>
      folders
        .map((folder) => [name, `${name}.py`, `${name}.libs`].map((file) => join(folder, file)).filter(existsSync))
        .find((files) => files.length > 0) ?? [],
  )

export interface PythonCommand extends Command {
  /** Packages that code may import, but that are not installed. */
  absent: string[]
}

export async function pythonCommand(options: Settings): Promise<PythonCommand> {
  if (process.platform !== 'linux' || !['x64', 'arm64'].includes(process.arch)) {
    throw refusal('that needs bubblewrap on Linux (x64 or ARM64). Use WSL 2 or a Linux VM. JavaScript works here.')
  }
  const { bubblewrap = 'bwrap', packages: wanted = LIBRARIES } = options
  const bwrap = await which(bubblewrap, { nothrow: true })
  const help = bwrap && (await output(bwrap, '--help').catch(() => undefined))
  if (!bwrap || !help?.includes('--as-pid-1')) {
    const fault = `"${bubblewrap}" ${bwrap ? 'does not work' : 'was not found'}`
    throw refusal(`${fault}. Install bubblewrap: apt install bubblewrap, or dnf install bubblewrap.`)
  }
  const python = await locate(options.python ?? 'python3')
  const packages = wanted === true ? python.packages.filter(existsSync) : []
  const folders = [python.userPackages, ...python.packages, ...python.otherPackages]
  const names = Array.isArray(wanted) ? wanted : []
  const chosen = filesOf(names, folders)
  const absent = names.filter((name) => filesOf([name], folders).length === 0)
  const shown = [...new Set([...SYSTEM, python.program, ...python.libraries, ...packages])].filter(existsSync)
  // A folder may be visible by two paths, as where /lib links to /usr/lib.
  const hidden = [...python.otherPackages, '/usr/lib/python3/dist-packages']
    .filter((path) => existsSync(path) && !packages.includes(path))
    .flatMap((path) =>
      shown.flatMap((top) => {
        const [real, realTop] = [realpathSync(path), realpathSync(top)]
        return real.startsWith(`${realTop}/`) ? [top + real.slice(realTop.length)] : []
      }),
    )
  const environment = {
    PYTHONHOME: python.home.map(inside).join(':'),
    LD_LIBRARY_PATH: python.libraries.slice(1).map(inside).join(':'),
    PYTHONHASHSEED: '0',
    PYTHONUTF8: '1',
    // Each thread would otherwise reserve address space that counts as memory.
    MALLOC_ARENA_MAX: '1',
    OMP_NUM_THREADS: '1',
    OPENBLAS_NUM_THREADS: '1',
  }
  const args = [
    '--unshare-all --unshare-user --die-with-parent --new-session --as-pid-1 --cap-drop ALL'.split(' '),
    '--uid 65534 --gid 65534 --hostname sandbox'.split(' '),
    // A scratch folder of unlimited size would be unlimited memory, so an older bubblewrap gives a read-only one.
    help.includes('--size') ? ['--size', `${SCRATCH_BYTES}`, '--tmpfs', '/tmp'] : ['--dir', '/tmp'],
    shown.flatMap((path) => ['--ro-bind', path, inside(path)]),
    [...new Set(hidden)].map(inside).flatMap((path) => ['--tmpfs', path, '--remount-ro', path]),
    chosen.flatMap((path) => ['--ro-bind', path, join(CHOSEN, basename(path))]),
    ['/dev/null', '/dev/zero', '/dev/urandom'].flatMap((path) => ['--dev-bind', path, path]),
    ['--ro-bind', SCRIPTS, '/rlvr', '--remount-ro', '/', '--chdir', '/tmp'],
    Object.entries(environment).flatMap((pair) => ['--setenv', ...pair]),
    [inside(python.program), '-S', '-B', '/rlvr/zygote.py', `${options.memory * 2 ** 20}`],
    chosen.length > 0 ? [CHOSEN] : packages.map(inside),
  ].flat()
  return { program: resolve(bwrap), args, absent }
}
