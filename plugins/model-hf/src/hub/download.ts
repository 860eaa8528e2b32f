// Downloads one blob. Each download writes a partial file named after its owner, and renames it when it is whole.
// Another process waits for a live owner, and takes over from a dead one.
import { createHash, randomBytes } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { type FileHandle, mkdir, open, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { hostname } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { asTransient, type HubClient, type RemoteFile, Transient } from './client.js'

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8)
const PARTIAL = /^([\w-]+)\.(\w+)-(\d+)-\w+\.incomplete$/
const HEARTBEAT = 2000
const STALE = 20_000

type Report = (bytes: number) => void

const sizeOf = async (path: string): Promise<number | undefined> => (await stat(path).catch(() => undefined))?.size

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** The blob's partial files, longest first. */
async function partialsOf(blob: string): Promise<{ path: string; size: number; live: boolean }[]> {
  const partials = []
  for (const name of await readdir(dirname(blob))) {
    const [, etag, host, pid] = PARTIAL.exec(name) ?? []
    const path = join(dirname(blob), name)
    const info = etag === basename(blob) && (await stat(path).catch(() => undefined))
    if (!info) continue
    const live = Date.now() - info.mtimeMs < STALE && (host !== HOST || isRunning(Number(pid)))
    partials.push({ path, size: info.size, live })
  }
  return partials.sort((a, b) => b.size - a.size)
}

/** Tries to become the blob's only writer. */
async function claim(blob: string, partial: string, report: Report): Promise<boolean> {
  const others = await partialsOf(blob)
  const owner = others.find(({ live }) => live)
  if (owner) {
    report(owner.size)
    return false
  }
  if (others[0]) await rename(others[0].path, partial).catch(() => {})
  await writeFile(partial, '', { flag: 'a' })
  await touch(partial, new Date())
  const rival = (await partialsOf(blob)).some(({ path, live }) => live && path !== partial)
  if (rival) await release(partial)
  return !rival
}

const touch = (path: string, time: Date): Promise<void> => utimes(path, time, time).catch(() => {})

/** Leaves what has been fetched for the next owner. */
const release = async (partial: string): Promise<void> =>
  (await sizeOf(partial)) ? touch(partial, new Date(0)) : rm(partial, { force: true })

async function* asChunks(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  try {
    yield* body
  } catch (error) {
    throw asTransient(error)
  }
}

async function fill(client: HubClient, remote: RemoteFile, handle: FileHandle, report: Report): Promise<void> {
  const { size: had } = await handle.stat()
  if (had >= remote.size) return
  const { start, body } = await client.read(remote, had)
  let position = start
  try {
    for await (const chunk of asChunks(body)) {
      // By position, so that an owner who was wrongly taken for dead writes the same bytes in the same place.
      for (let done = 0; done < chunk.length; ) {
        done += (await handle.write(chunk, done, chunk.length - done, position + done)).bytesWritten
      }
      position += chunk.length
      if (position > remote.size) return
      report(position)
    }
    if (position < remote.size) throw new Transient('the connection closed early')
  } catch (error) {
    if (error instanceof Transient) error.advanced = position > had
    throw error
  }
}

/** A large file's ETag is its SHA-256. */
async function isIntact(path: string, { etag, size }: RemoteFile): Promise<boolean> {
  if ((await sizeOf(path)) !== size) return false
  if (!/^[0-9a-f]{64}$/.test(etag)) return true
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk)
  return hash.digest('hex') === etag
}

async function fetchInto(client: HubClient, remote: RemoteFile, partial: string, report: Report): Promise<void> {
  const handle = await open(partial, 'r+')
  const heartbeat = setInterval(() => touch(partial, new Date()), HEARTBEAT)
  try {
    for (let damaged = 0; ; damaged++) {
      await client.retry(remote.file, () => fill(client, remote, handle, report))
      await handle.sync()
      if (await isIntact(partial, remote)) return
      await handle.truncate(0)
      if (damaged > 0) throw client.failure(remote.file, 'twice, what arrived did not match its size or checksum')
    }
  } finally {
    clearInterval(heartbeat)
    await handle.close()
  }
}

export async function download(client: HubClient, remote: RemoteFile, blob: string, report: Report): Promise<void> {
  await mkdir(dirname(blob), { recursive: true })
  const partial = `${blob}.${HOST}-${process.pid}-${randomBytes(4).toString('hex')}.incomplete`
  while (!(await isIntact(blob, remote))) {
    if (await claim(blob, partial, report)) {
      try {
        await fetchInto(client, remote, partial, report)
        return await rename(partial, blob)
      } catch (error) {
        // Unless another process took the partial file while this one was suspended.
        if ((await sizeOf(partial)) !== undefined) throw error
      } finally {
        await release(partial)
      }
    }
    // The jitter parts two processes that claimed at the same moment.
    await sleep(50 + randomBytes(1)[0]!, undefined, { signal: client.signal })
  }
}
