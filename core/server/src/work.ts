// Runs exchanges: admits them to the queue, sends their events, and frees their work when the client goes.
import { setMaxListeners } from 'node:events'
import type { ServerResponse } from 'node:http'
import PQueue from 'p-queue'
import type { Backend } from './backend.js'
import { ApiError, apiErrorOf } from './errors.js'
import type { Exchange, Reply, Send } from './exchange.js'
import type { Limits } from './limits.js'

const STREAM_HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' }

/** Why work ends early. Only a server that stops has anyone left to tell. */
const ENDED = new ApiError(503, 'server_stopping', 'The server is stopping.')

/**
 * Events never wait for the client, so one that reads slowly holds up no batch. What it has not read is bounded by
 * the length of its replies, and goes when it stalls.
 */
function eventStream(outgoing: ServerResponse, produce: (send: Send) => Promise<unknown>): Response {
  let isOpen = true
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const write = (text: string): unknown => isOpen && controller.enqueue(Buffer.from(text))
      const send: Send = (data, name) =>
        write(`${name ? `event: ${name}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`)
      // Clients and proxies give up on a long silence, such as a wait in the queue.
      outgoing.on('timeout', () => write(': waiting\n\n'))
      void produce(send).finally(() => {
        if (isOpen) controller.close()
        isOpen = false
      })
    },
    cancel() {
      isOpen = false
    },
  })
  return new Response(body, { headers: STREAM_HEADERS })
}

export class Work {
  private readonly queue: PQueue
  private readonly running = new Set<AbortController>()
  private isStopped = false

  constructor(
    private readonly limits: Limits,
    private readonly report: (error: unknown) => void,
  ) {
    this.queue = new PQueue({ concurrency: limits.concurrency })
  }

  async run(exchange: Exchange, backend: Backend, key: string, outgoing: ServerResponse): Promise<Response> {
    const { socket } = outgoing.req
    if (this.isStopped || socket.destroyed) throw ENDED
    this.admit(exchange.choices)
    const controller = new AbortController()
    const { signal } = controller
    setMaxListeners(0, signal)
    // OpenAI's SDKs count their tries in this header.
    const isRetry = Number(outgoing.req.headers['x-stainless-retry-count']) > 0
    const replies = Array.from({ length: exchange.choices }, (_, choice): Reply => {
      const events = backend.reply(exchange.question, { key, signal, choice, isRetry })
      return (listener) =>
        this.queue.add(
          async () => {
            for await (const event of events) {
              signal.throwIfAborted()
              listener(event)
            }
          },
          { signal },
        )
    })

    const abort = (): void => controller.abort(ENDED)
    const answer = (send: Send): Promise<object> =>
      exchange.answer(replies, send).finally(() => {
        // If one choice has failed, the others are of no use.
        abort()
        socket.off('close', abort)
        this.running.delete(controller)
      })
    socket.once('close', abort)
    this.running.add(controller)
    if (!exchange.streams) return Response.json(await answer(() => {}))
    return eventStream(outgoing, (send) =>
      answer(send).catch((error: unknown) => exchange.fail(apiErrorOf(error, this.report), send)),
    )
  }

  /** Fails every request, now and from now on. */
  stop(): void {
    this.isStopped = true
    for (const controller of this.running) controller.abort(ENDED)
  }

  private admit(replies: number): void {
    const { concurrency, queue } = this.limits
    if (this.queue.pending + this.queue.size + replies <= concurrency + queue) return
    const room = `${concurrency} completions at once, with ${queue} more waiting`
    throw new ApiError(429, 'rate_limit_exceeded', `The server is full: it generates ${room}. Try again shortly.`)
  }
}
