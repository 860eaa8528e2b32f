// One run at a time in a folder. Each claimant leaves an empty file that names it, then looks for rivals,
// so two can never both go on, and a dead one's file needs no takeover.
import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { rm, utimes, writeFile } from 'node:fs/promises'
import { hostname, uptime } from 'node:os'
import { basename, join } from 'node:path'
import { codeOf, InputError } from '@rlvr/contracts'
import { namesIn } from './files.js'

const LOCK = /^\.lock-([0-9a-f]+)-(\d+)-(\d+)$/
const HEARTBEAT_MS = 10_000
/** Another machine's processes cannot be seen, so its lock counts until it has gone this long untouched. */
const STALE_MS = 60_000

export const isLock = (name: string): boolean => LOCK.test(name)

const thisMachine = (): string => createHash('sha256').update(hostname()).digest('hex').slice(0, 8)

const ageOf = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)
const isFresh = (path: string): boolean => ageOf(path) < STALE_MS

/** Without a start time, an id may be a later process's. Windows reuses ids at once, and other systems after a restart. */
const mayBeSameProcess = (path: string): boolean =>
  process.platform === 'linux' || (process.platform === 'win32' ? isFresh(path) : ageOf(path) < uptime() * 1000)

/** Who holds the lock at `path`, in words, or undefined if it is stale. */
function holderOf(path: string): string | undefined {
  const [, machine, pid, start] = LOCK.exec(basename(path))!
  if (machine === thisMachine())
    return isRunning(Number(pid), start!) && mayBeSameProcess(path) ? `process ${pid}` : undefined
  return isFresh(path) ? 'another machine, as of the last minute,' : undefined
}

const locksIn = (folder: string): string[] =>
  namesIn(folder)
    .filter(isLock)
    .map((name) => join(folder, name))

/** `paused`: its process exists, and is stopped. `silent`: it is on another machine, which has not touched the lock lately. */
export type Activity = 'running' | 'paused' | 'silent'

/** What the folder's trainer is doing, if it has one. */
export function activityIn(folder: string): Activity | undefined {
  const found = locksIn(folder).map((path): Activity | undefined => {
    const [, machine, pid] = LOCK.exec(basename(path))!
    if (machine !== thisMachine()) return isFresh(path) ? 'running' : 'silent'
    if (!holderOf(path)) return undefined
    const state = statusOf(Number(pid))?.[0]
    return (state ? state === 'T' : !isFresh(path)) ? 'paused' : 'running'
  })
  return (['running', 'paused', 'silent'] as const).find((activity) => found.includes(activity))
}

/** Returns the function that unlocks. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const name = `.lock-${thisMachine()}-${process.pid}-${startOf(process.pid) ?? 0}`
  const path = join(folder, name)
  const locked = (by: string) =>
    new InputError(`${folder} is locked: ${by} is training there. Wait for it to end, or choose another --out.`)

  await writeFile(path, '', { flag: 'wx' }).catch((error: unknown) => {
    throw codeOf(error) === 'EEXIST' ? locked('this process') : error
  })
  for (const rival of locksIn(folder).filter((other) => other !== path)) {
    const holder = holderOf(rival)
    await rm(holder ? path : rival, { force: true })
    if (holder) throw locked(holder)
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref()
  return async () => {
    clearInterval(heartbeat)
    await rm(path, { force: true })
  }
}

function isRunning(pid: number, start: string): boolean {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return false
  }
  return (startOf(pid) ?? start) === start
}

/** On Linux, the fields of a process's status, from its state on. */
function statusOf(pid: number): string[] | undefined {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, 'utf8')
    return text.slice(text.lastIndexOf(')') + 2).split(' ')
  } catch {
    return undefined
  }
}

/** When a process started, which tells it from a later one with the same id. */
function startOf(pid: number): string | undefined {
  const fields = statusOf(pid)
  return fields?.[0] === 'Z' ? 'dead' : fields?.[19]
}
