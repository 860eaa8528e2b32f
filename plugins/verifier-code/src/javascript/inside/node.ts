import { createAssert } from './assert.js'
import { createInspect } from './inspect.js'
import type { Any, Host } from './wire.js'

export function seedRandom(seed: number): void {
  Math.random = () => {
    seed = (seed * 48271) % 2147483647
    return seed / 2147483647
  }
}

/**
 * The little of Node that solutions use: the console, the standard streams and timers. Time is simulated, so a timer
 * costs no wait. Gives the event loop, which runs until `isDone` or until nothing is left.
 */
export function createNode(host: Host): (isDone: () => boolean) => void {
  const { inspect, format } = createInspect()
  const assert = createAssert(inspect, () => {})
  let timers: { id: number; at: number; work: () => void }[] = []
  let [now, ids] = [0, 0]
  const later = (work: Any, delay = 0, args: unknown[] = [], id = ++ids): number => {
    timers.push({ id, at: now + (Number(delay) || 0), work: () => work(...args) })
    return id
  }
  const cancel = (id: number): void => {
    timers = timers.filter((timer) => timer.id !== id)
  }
  const repeat = (work: Any, delay = 1, args: unknown[] = [], id = ++ids): number =>
    later(() => [repeat(work, delay, args, id), work(...args)], Math.max(delay, 1), [], id)

  /** Emits the events once the program's top level has had its chance to listen. */
  function emitter(events: () => Iterable<[string, string?]>, items: () => string[]): Any {
    const listeners: [string, Any][] = []
    const emit = (): void => {
      for (const [event, value] of events()) {
        for (const [name, listener] of listeners) if (name === event) listener(value)
      }
    }
    const self: Any = {
      on(name: string, listener: unknown) {
        if (listeners.push([name, listener]) === 1) later(emit)
        return self
      },
      once(name: string, listener: Any) {
        let calls = 0
        return self.on(name, (value: unknown) => calls++ === 0 && listener(value))
      },
      async *[Symbol.asyncIterator]() {
        yield* items()
      },
    }
    for (const name of ['resume', 'pause', 'setEncoding', 'close']) self[name] = () => self
    return self
  }

  const input = (): string => host('stdin') ?? ''
  const stream = (name: string): Any => ({ write: (text: unknown) => host(name, String(text)) ?? true })
  const stdin = Object.assign(
    emitter(
      () => [['data', input()], ['end'], ['close']],
      () => [input()],
    ),
    { fd: 0 },
  )

  function createInterface(): Any {
    const lines = input().split(/\r?\n/)
    if (lines.at(-1) === '') lines.pop()
    let [at, isClosed] = [0, false]
    function* events(): Iterable<[string, string?]> {
      while (at < lines.length && !isClosed) yield ['line', lines[at++]!]
      yield ['close']
    }
    return Object.assign(
      emitter(events, () => lines.slice(at)),
      {
        close() {
          isClosed = true
        },
        question(prompt: string, answer: Any) {
          host('stdout', prompt)
          if (at < lines.length) later(answer, 0, [lines[at++]])
        },
      },
    )
  }

  const process: Any = {
    stdin,
    stdout: stream('stdout'),
    stderr: stream('stderr'),
    env: {},
    argv: ['node', 'solution.js'],
    platform: 'linux',
    nextTick: (work: Any, ...args: unknown[]) => void Promise.resolve().then(() => work(...args)),
    exit(code = 0) {
      host('exit', String(code))
      for (;;);
    },
  }
  const fs = {
    readFileSync(path: unknown) {
      if (path === 0 || path === '/dev/stdin') return input()
      throw new Error(`ENOENT: no such file or directory, open '${path}'`)
    },
    writeSync: (file: number, text: unknown) => host(file === 2 ? 'stderr' : 'stdout', String(text)),
  }
  const modules = {
    fs,
    assert,
    process,
    'assert/strict': assert.strict,
    readline: { createInterface },
    util: { inspect, format },
  }
  function require(name: string): unknown {
    const bare = name.replace(/^node:/, '')
    if (Object.hasOwn(modules, bare)) return Reflect.get(modules, bare)
    throw new Error(`Cannot find module '${name}'`)
  }

  const printer =
    (name: string) =>
    (...values: unknown[]): void =>
      void host(name, `${format(...values)}\n`)
  const [log, error] = [printer('stdout'), printer('stderr')]
  const complain = (holds: unknown): unknown => holds || error('Assertion failed')
  const module = { exports: {} }
  Object.assign(globalThis, {
    console: { log, info: log, debug: log, error, warn: error, assert: complain },
    process,
    require,
    module,
    exports: module.exports,
    global: globalThis,
    performance: { now: Date.now },
    queueMicrotask: process.nextTick,
    setTimeout: (work: Any, delay: number, ...args: unknown[]) => later(work, delay, args),
    setImmediate: (work: Any, ...args: unknown[]) => later(work, 0, args),
    setInterval: (work: Any, delay: number, ...args: unknown[]) => repeat(work, delay, args),
    clearTimeout: cancel,
    clearInterval: cancel,
  })
  seedRandom(987654321)

  return (isDone) => {
    for (host('drain'); !isDone() && timers.length > 0; host('drain')) {
      const next = timers.reduce((first, timer) => (timer.at < first.at ? timer : first))
      cancel(next.id)
      now = next.at
      next.work()
    }
  }
}
