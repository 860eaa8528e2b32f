// Serves a run that is going on. In a thread of its own, no slow request holds the run up and no crash ends it.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { parentPort, workerData } from 'node:worker_threads'
import { isInputError } from '@rlvr/core'
import { EXPOSED } from './commands.js'
import { type Dashboard, type ServeOptions, serve } from './server.js'

export type Notice = [level: 'info' | 'warn', text: string]

/** An open page asks for news more often than this. */
const WATCHED_MS = 2500

const { folder, port, host } = workerData as ServeOptions & { folder: string }

/** Gives up the port first, and then the host. */
async function serveSomewhere(): Promise<[Dashboard, Notice[]]> {
  try {
    return [await serve(folder, { port, host }), []]
  } catch (error) {
    if (!isInputError(error)) throw error
    const dashboard = await serve(folder, { host }).catch(() => serve(folder))
    return [dashboard, [['warn', `${(error as Error).message} For now, the dashboard has another address.`]]]
  }
}

const [dashboard, notices] = await serveSomewhere()
if (dashboard.exposed) notices.push(['warn', EXPOSED])
parentPort!.postMessage([...notices, ['info', `Dashboard: ${dashboard.url}`]])

// The run has ended. An open page gets the time to fetch how.
await once(parentPort!, 'message')
const askedAt = dashboard.askedAt()
if (askedAt !== undefined && performance.now() - askedAt < WATCHED_MS) await sleep(WATCHED_MS)
await dashboard.close()
