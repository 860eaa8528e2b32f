// The worker process. Running a graph blocks its thread, so it runs here, away from verifiers, progress and Ctrl-C.
import { setImmediate } from 'node:timers/promises'
import { codeOf, isInputError, messageOf, type Runtime } from '@rlvr/core'
import pLimit from 'p-limit'
import type { Failure, FromWorker, ToWorker } from '../protocol.js'
import type { Callbacks, Engine, EngineSetup } from './engine.js'
import type { ExportSetup } from './exported.js'

// A stop signal may reach the whole process group. The parent decides when this process ends, or ends it by dying.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
process.on('disconnect', () => process.exit())

const HEARTBEAT_MS = 200
const loading = import('./engine.js')
// The first call reports a failure to load.
loading.catch(() => {})
const send = (message: FromWorker): unknown => process.send!(message, () => {})
const failureOf = (error: unknown): Failure => ({
  message: messageOf(error),
  isInput: isInputError(error),
  code: codeOf(error),
})
/** Calls and the streams' turns never overlap. */
const inTurn = pLimit(1)

let engine: Engine
let completeExport: Runtime['complete']
let isStreaming = false
let aborted = false
let lastSign = 0
let finished: number | undefined
let onAnswer: (value: unknown) => void

const ask = <T>(input: unknown): Promise<T> =>
  new Promise((resolve, reject) => {
    onAnswer = (value) => (value === undefined ? reject(new Error('The plugin gave no answer.')) : resolve(value as T))
    send({ type: 'ask', input })
  })

const callbacks: Callbacks = {
  loss: ask,
  findStops: ask,
  ended: (...reply) => send({ type: 'reply', reply }),
  drawn: (tokens) => send({ type: 'drawn', tokens }),
  dropped: (stream, error) => send({ type: 'dropped', stream, failure: failureOf(error) }),
  tick(count) {
    if (aborted) throw new Error('Sampling was aborted.')
    finished = count
  },
  heartbeat() {
    if (performance.now() - lastSign < HEARTBEAT_MS) return
    lastSign = performance.now()
    send({ type: 'alive', finished })
  },
}

async function call(method: string, args: unknown[]): Promise<unknown> {
  // A call of its own, so that an unsupported platform shows before the weights download.
  if (method === 'loadRuntime') return void (await import('./session.js'))
  if (method === 'completeExport') return Reflect.apply(completeExport, undefined, args)
  if (method === 'openExport') completeExport = await (await import('./exported.js')).openExport(args[0] as ExportSetup)
  else if (method === 'open') engine = await (await loading).Engine.open(args[0] as EngineSetup, callbacks)
  else return Reflect.apply(engine[method as Exclude<keyof Engine, 'streams'>], engine, args)
  return undefined
}

async function runStreams(): Promise<void> {
  if (isStreaming) return
  isStreaming = true
  while (!engine.streams.isEmpty) {
    // Messages that came during the last turn go first.
    await setImmediate()
    await inTurn(() => engine.streams.turn())
  }
  isStreaming = false
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'abort') aborted = true
  else if (message.type === 'answer') onAnswer(message.value)
  else if (message.type === 'leave') void inTurn(() => engine.streams.leave(message.stream))
  else if (message.type === 'join') {
    const { stream, request } = message
    inTurn(() => engine.streams.join(stream, request)).then(runStreams, (error) => callbacks.dropped(stream, error))
  } else {
    aborted = false
    inTurn(() => call(message.method, message.args).finally(() => (finished = undefined))).then(
      (value) => send({ type: 'result', value }),
      (error) => send({ type: 'failure', failure: failureOf(error) }),
    )
  }
})
