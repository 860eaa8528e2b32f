// Makes sure that no process of an agent outlives its episode, or the trainer.
import { execFile, spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'

/** A process that leads its own group. Its descendants inherit `mark` in a variable. */
export interface Tree {
  pid: number
  mark: string
}

/** For processes that start others while they are being killed. */
const MAX_SWEEPS = 20

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended already.
  }
}

function isMarked(pid: string, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(mark)
  } catch {
    // It has ended, or it is another user's.
    return false
  }
}

export async function killTree({ pid, mark }: Tree): Promise<void> {
  if (process.platform === 'win32')
    return new Promise((resolve) => execFile('taskkill', ['/pid', String(pid), '/T', '/F'], () => resolve()))
  kill(-pid)
  // A daemon leaves the group. Only Linux shows each process's variables, by which it can still be found.
  for (let sweep = 0; process.platform === 'linux' && sweep < MAX_SWEEPS; sweep++) {
    const left = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isMarked(name, mark))
    if (left.length === 0) return
    for (const other of left) kill(Number(other))
    await sleep(5)
  }
}

export interface Reaper {
  watch(tree: Tree): void
  forget(tree: Tree): void
  close(): void
}

/** A process that kills the trees which it still watches when the trainer ends, even by SIGKILL. It starts on first use. */
export function startReaper(): Reaper {
  // A pipe keeps what was sent until it is read. Node's IPC channel drops it if the trainer ends first.
  let pipe: Writable | undefined
  function send(tree: Tree, isOver: boolean): void {
    const script = createRequire(import.meta.url).resolve('#reaper')
    pipe ??= spawn(process.execPath, [script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).stdin.on(
      'error',
      () => {},
    )
    pipe.write(`${JSON.stringify({ tree, isOver })}\n`)
  }
  return {
    watch: (tree) => send(tree, false),
    forget: (tree) => send(tree, true),
    close: () => void pipe?.end(),
  }
}
