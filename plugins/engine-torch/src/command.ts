import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { type Command, InputError, messageOf } from '@rlvr/core'
import { workerEnvironment } from './launch.js'
import { ensurePython, LAUNCHER, WORKER } from './python.js'
import { sharedToken } from './start.js'

/** As long as Slurm and Kubernetes wait between SIGTERM and SIGKILL. */
const SAVE_SECONDS = 30

export const torchrun: Command = {
  description: "Start this machine's ranks for a run with engine.listen. Arguments after -- go to torchrun",
  usage: '[torchrun-args...]',
  flags: {
    '--connect <host:port>': "the run's engine.listen",
    '--wait <seconds>': 'how long to wait for the run to listen (600)',
    '--install': 'only set up the Python environment, and print its interpreter and the worker',
  },
  async run({ args, flags: { connect, wait = '600', install }, host }) {
    if (!install) {
      if (!/^.+:\d+$/.test(String(connect))) throw new InputError("Give the run's address as --connect HOST:PORT.")
      if (!(Number(wait) >= 0)) throw new InputError(`--wait must be a number of seconds, not "${wait}".`)
      sharedToken()
    }
    const say = (text: string): void => host.reporter.message({ level: 'info', from: 'torchrun', text })
    const python = await ensurePython(say, host.signal)
    if (install) return host.print({ python, worker: WORKER }, `${python}\n${WORKER}`)

    const given = args.filter((arg) => arg !== undefined)
    const command = [LAUNCHER, ...given, WORKER, `--connect=${connect}`, `--wait=${wait}`]
    const child = spawn(python, command, { env: workerEnvironment() })
    // Through this process, so that a closed terminal fails no write of theirs.
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => process.stderr.write(text))
    host.signal.addEventListener('abort', () => {
      say(`The ranks stay for up to ${SAVE_SECONDS} s, in case the run is saving a checkpoint.`)
      setTimeout(() => child.stdin.destroy(), 1000 * SAVE_SECONDS).unref()
    })
    const [code] = await once(child, 'exit').catch((error: unknown) => {
      throw new InputError(`${python} could not be run (${messageOf(error)}). Check RLVR_PYTHON.`)
    })
    return code === 0 ? 0 : 1
  },
}
