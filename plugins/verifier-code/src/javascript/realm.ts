// One QuickJS in a WebAssembly instance of its own. Only text crosses its border.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import variant from '@jitl/quickjs-wasmfile-release-sync'
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core'
import type { Host } from './inside/wire.js'

// Node's types lack WebAssembly.
const { Module, Memory } = Reflect.get(globalThis, 'WebAssembly')
const engine = new Module(
  readFileSync(createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm')),
)
const PAGES_PER_MIB = 16
const MAX_MIB = 2048
/** The engine's own stack has 5 MiB. */
const STACK_BYTES = 4 << 20
export const MAX_MESSAGE = 32 << 20

/** What code inside threw, as text. */
export class Thrown extends Error {}

/** Memory that notes when it is refused room. QuickJS turns that into an error, which a promise would swallow. */
class CappedMemory extends Memory {
  wasRefused = false

  constructor(mebibytes: number) {
    super({ initial: 256, maximum: Math.min(mebibytes, MAX_MIB) * PAGES_PER_MIB })
  }

  /** The allocator asks again for less, so only its last try counts. */
  grow(pages: number): number {
    this.wasRefused = true
    const before = super.grow(pages)
    this.wasRefused = false
    return before
  }
}

export class Realm {
  private constructor(
    private readonly vm: QuickJSContext,
    readonly memory: { wasRefused: boolean },
  ) {}

  static async create(mebibytes: number): Promise<Realm> {
    // QuickJS's own memory limit misses large arrays, so the cap is on the instance's memory.
    const wasmMemory = new CappedMemory(mebibytes)
    const silent = { print() {}, printErr() {} }
    const options = { wasmModule: engine, wasmMemory, emscriptenModule: silent as object }
    const module = await newQuickJSWASMModuleFromVariant(newVariant(variant as unknown as QuickJSSyncVariant, options))
    const runtime = module.newRuntime()
    runtime.setMaxStackSize(STACK_BYTES)
    return new Realm(runtime.newContext(), wasmMemory)
  }

  /**
   * Declares `boot` and the functions that it uses inside, from their source, and gives what `boot(host)` returns there.
   * That function and `host` both take an operation and a text.
   */
  install(boot: (host: Host) => Host, used: ((...args: never[]) => unknown)[], host: Host): Host {
    const { vm } = this
    const bridge = vm.newFunction('host', (operation, text) => {
      const result = host(this.read(operation) ?? '', this.read(text) ?? '')
      return result === undefined ? undefined : vm.newString(result)
    })
    const start = this.evaluate(`(() => { ${used.join('\n')}; return ${boot} })()`, 'sandbox')
    const serve = this.unwrap(vm.callFunction(start, vm.undefined, bridge))
    return (operation, text = '') => {
      const args = [vm.newString(operation), vm.newString(text)]
      try {
        return this.unwrap(vm.callFunction(serve, vm.undefined, args)).consume((handle) => this.read(handle))
      } finally {
        for (const handle of args) handle.dispose()
      }
    }
  }

  evaluate(code: string, file: string, compileOnly = false): QuickJSHandle {
    return this.unwrap(this.vm.evalCode(code, file, { type: 'global', compileOnly }))
  }

  /** Runs the callbacks of settled promises. */
  drain(): void {
    const { error } = this.vm.runtime.executePendingJobs()
    if (error) this.unwrap({ error })
  }

  /** Throws if `value` is a promise that was rejected. */
  rethrow(value: QuickJSHandle): void {
    const state = this.vm.getPromiseState(value)
    if (state.type === 'rejected') this.unwrap(state)
  }

  /** Code inside cannot catch the error that follows a `true`. */
  stopWhen(isOver: () => boolean): void {
    this.vm.runtime.setInterruptHandler(isOver)
  }

  private read(handle: QuickJSHandle | undefined): string | undefined {
    const { vm } = this
    if (!handle || vm.typeof(handle) !== 'string') return undefined
    const length = vm.getProp(handle, 'length').consume((value) => vm.getNumber(value))
    // Just past the limit, so that the caller sees a flood without copying it.
    return length > MAX_MESSAGE ? ' '.repeat(MAX_MESSAGE + 1) : vm.getString(handle)
  }

  private unwrap(result: { value?: QuickJSHandle; error?: QuickJSHandle | undefined }): QuickJSHandle {
    if (!result.error) return result.value!
    const text = result.error.consume((error) => this.vm.getString(error))
    // With no memory left for an error, QuickJS throws null.
    throw new Thrown(text === 'null' || text === '' ? 'InternalError: out of memory' : text.slice(0, 1000))
  }
}
