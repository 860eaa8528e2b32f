// The worker process. Running a graph blocks its thread, so it runs here, away from verifiers, progress and Ctrl-C.
import { isInputError, messageOf } from '@rlvr/core'
import type { FromWorker, ToWorker } from '../protocol.js'
import type { Callbacks, Engine, EngineSetup } from './engine.js'

// A stop signal may reach the whole process group. The parent decides when this process ends, or ends it by dying.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
process.on('disconnect', () => process.exit())

const HEARTBEAT_MS = 200
const loading = import('./engine.js')
// The first call reports a failure to load.
loading.catch(() => {})
const send = (message: FromWorker): unknown => process.send!(message, () => {})

let engine: Engine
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
  aborted = false
  finished = undefined
  // A call of its own, so that an unsupported platform shows before the weights download.
  if (method === 'loadRuntime') return void (await import('./session.js'))
  if (method !== 'open') return Reflect.apply(engine[method as keyof Engine], engine, args)
  engine = new (await loading).Engine(args[0] as EngineSetup, callbacks)
  return undefined
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'abort') aborted = true
  else if (message.type === 'answer') onAnswer(message.value)
  else {
    call(message.method, message.args).then(
      (value) => send({ type: 'result', value }),
      (error) => send({ type: 'failure', message: messageOf(error), isInput: isInputError(error) }),
    )
  }
})
