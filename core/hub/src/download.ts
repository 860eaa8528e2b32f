// Downloads one blob of a model into a partial file, which a later attempt or process carries on from.
import { randomInt } from 'node:crypto'
import { constants } from 'node:fs'
import { mkdir, open, rename, rm, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError, isInputError } from '@rlvr/contracts'
import { HttpError } from '@rlvr/http'
import { lockFolder, sha256Of } from '@rlvr/run'
import type { HubClient } from './client.js'
import { offTheClock } from './clock.js'

/** A process that holds the lock this long and writes nothing may be suspended, and is no longer waited for. */
const STALE_MS = 20_000

export interface Download {
  url: URL
  label: string
  etag: string
  size: number
  /** Where it goes. */
  blob: string
  report(bytes: number): void
}

const partialOf = ({ blob }: Download): string => `${blob}.rlvr.incomplete`

const sizeOf = async (path: string): Promise<number | undefined> => (await stat(path).catch(() => undefined))?.size

/** A large file's ETag is its SHA-256. */
async function isIntact(path: string, { etag, size }: Download): Promise<boolean> {
  if ((await sizeOf(path)) !== size) return false
  return !/^[0-9a-f]{64}$/.test(etag) || (await sha256Of(path)) === etag
}

/** Shows the progress of whoever holds the lock. Returns the function that unlocks. */
async function takeTurn({ options: { signal } }: HubClient, job: Download): Promise<() => Promise<void>> {
  for (let [seen, since] = [0, Date.now()]; Date.now() - since < STALE_MS; ) {
    try {
      return await lockFolder(dirname(dirname(job.blob)))
    } catch (error) {
      if (!isInputError(error)) throw error
    }
    const size = (await sizeOf(partialOf(job))) ?? 0
    if (size !== seen) [seen, since] = [size, Date.now()]
    job.report(size)
    // The jitter parts two processes that asked at the same moment.
    await sleep(randomInt(50, 300), undefined, { signal })
  }
  return async () => {}
}

/** One request for the rest of the file. False if it broke off after a gain, which does not count against the retries. */
async function fill(client: HubClient, job: Download): Promise<boolean> {
  const file = await open(partialOf(job), constants.O_RDWR | constants.O_CREAT)
  const { size: had } = await file.stat()
  let position = had
  try {
    if (had >= job.size) return true
    const headers = { range: had > 0 ? `bytes=${had}-` : undefined }
    const options = { headers, seconds: client.settings.stallTimeout / 1000, followRedirects: true }
    const { error, status } = await client.send(job.url, options, async (body, { status, headers }) => {
      // A server may ignore the range.
      if (status === 200) position = 0
      else if (!headers['content-range']?.startsWith(`bytes ${had}-`))
        throw new HttpError('bad-reply', 'sends another range')
      for await (const chunk of body) {
        // By position, so that a process that was wrongly taken for suspended writes the same bytes in the same place.
        for (let done = 0; done < chunk.length; ) {
          done += (await file.write(chunk, done, chunk.length - done, position + done)).bytesWritten
        }
        position += chunk.length
        if (position > job.size) return
        job.report(position)
      }
    })
    if (status === 401) throw new InputError(`The Hub does not serve ${job.label}. ${client.accessAdvice(status)}`)
    if (error) throw error
    if (position < job.size) throw new HttpError('unreachable', 'closes the connection early')
    await file.sync()
    return true
  } catch (error) {
    if (error instanceof HttpError && position > had) return false
    throw error
  } finally {
    await file.close()
  }
}

export async function download(client: HubClient, job: Download): Promise<void> {
  const partial = partialOf(job)
  await mkdir(dirname(partial), { recursive: true })
  const unlock = await offTheClock(() => takeTurn(client, job))
  try {
    for (let damaged = 0; !(await isIntact(job.blob, job)); damaged++) {
      if (damaged === 2) throw client.failure(job.label, 'twice, what arrived did not match its size or checksum')
      for (let isWhole = false; !isWhole; ) isWhole = await client.retry(job.label, () => fill(client, job))
      if (await isIntact(partial, job)) return await rename(partial, job.blob)
      await rm(partial, { force: true })
    }
  } catch (error) {
    // Unless a process that stopped waiting has finished the file.
    if (!(await isIntact(job.blob, job))) throw error
  } finally {
    await unlock()
  }
}
