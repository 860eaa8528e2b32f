// Starts the workers of this machine: one directly, or several through torchrun.
import { type ChildProcess, spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { LAUNCHER, WORKER } from './python.js'

const TORCHRUN_STOP_MS = 10_000
const LOOPBACK = process.platform === 'darwin' ? 'lo0' : 'lo'

/** The user's own values win. */
export const workerEnvironment = (): NodeJS.ProcessEnv => ({
  // Packs differ in size, and fixed segments would fragment.
  PYTORCH_ALLOC_CONF: process.env.PYTORCH_CUDA_ALLOC_CONF ?? 'expandable_segments:True',
  // On the CPU, keep freed buffers for the next layer, in huge pages.
  GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x40000000',
  ...process.env,
})

/** The end of the output, without torchrun's own traceback and its list of the ranks that it stopped. */
const gistOf = (output: string): string =>
  output
    .replace(/Traceback [^\n]*\n[^\n]*launcher\.py.*?(?=Root Cause)/s, '')
    .replace(/^=+$/gm, '')
    .slice(-2000)

export class Launch {
  private readonly child: ChildProcess
  private readonly folder: string | undefined
  private output = ''
  /** How it ended, with the last of what it printed. */
  readonly ended: Promise<string>

  constructor(python: string, processes: number, port: number, token: string) {
    const env: NodeJS.ProcessEnv = { ...workerEnvironment(), RLVR_TOKEN: token }
    // This run may itself be inside a job that set these.
    for (const name of ['RANK', 'LOCAL_RANK', 'WORLD_SIZE']) delete env[name]
    let torchrun: string[] = []
    if (processes > 1) {
      // The ranks meet through files, because torch's TCP store listens on every interface and takes no token.
      this.folder = mkdtempSync(join(tmpdir(), 'rlvr-torchrun-'))
      const meeting = ['--rdzv-backend=c10d', '--rdzv-conf=store_type=file', '--local-addr=127.0.0.1']
      const places = [`--rdzv-endpoint=${join(this.folder, 'agents')}`, `--log-dir=${this.folder}`]
      torchrun = [LAUNCHER, `--nproc-per-node=${processes}`, ...meeting, ...places]
      env.TORCH_DISABLE_SHARE_RDZV_TCP_STORE = '1'
      env.GLOO_SOCKET_IFNAME ??= LOOPBACK
      env.NCCL_SOCKET_IFNAME ??= LOOPBACK
      env.OMP_NUM_THREADS ??= '1'
    }
    // In a process group of its own, Ctrl-C does not reach it. A worker ends when its connection does.
    this.child = spawn(python, [...torchrun, WORKER, `--connect=127.0.0.1:${port}`, '--wait=0'], {
      env,
      cwd: this.folder,
      detached: true,
      windowsHide: true,
    })
    for (const stream of [this.child.stdout!, this.child.stderr!]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.output = (this.output + text).slice(-20_000)
      })
      ;(stream as Socket).unref()
    }
    this.child.unref()
    this.ended = new Promise((resolve) => {
      this.child.on('error', (error) => resolve(`${python} could not be run (${error.message}). Check engine.python.`))
      this.child.on('close', (code, signal) => {
        const fix = signal === 'SIGKILL' ? ' The machine may be out of memory: lower engine.memory.' : ''
        resolve(`${python} ended with ${signal ?? `exit code ${code}`}.${fix}\n${gistOf(this.output)}`.trim())
      })
    })
  }

  get rendezvous(): string | undefined {
    return this.folder && pathToFileURL(join(this.folder, 'ranks')).href
  }

  async stop(): Promise<void> {
    this.child.ref()
    // torchrun must live to end its workers, since one that hangs may not notice that its connection has closed.
    if (this.folder) this.child.stdin?.destroy()
    else this.child.kill('SIGKILL')
    const deadline = setTimeout(() => this.child.kill('SIGKILL'), TORCHRUN_STOP_MS)
    this.child.stdout?.destroy()
    this.child.stderr?.destroy()
    await this.ended
    clearTimeout(deadline)
    if (this.folder) rmSync(this.folder, { recursive: true, force: true })
  }
}
