// Calls the plugins' hook handlers, through tapable.

import { createRequire } from 'node:module'
import { type HookMode, InputError, loopHooks, type Position, suggest } from '@rlvr/contracts'
import type { AsyncSeriesBailHook } from 'tapable'

type Args = [input: unknown, at: Position]

interface Tap {
  name: string
  /** The instance's place in the preset. */
  order: number
  handler(...args: Args): Promise<unknown>
}

const classes = { observe: 'AsyncSeriesHook', transform: 'AsyncSeriesWaterfallHook', decide: 'AsyncSeriesBailHook' }

export class HookTable {
  private readonly taps = new Set<Tap>()
  private readonly modes: Record<string, HookMode>

  constructor(added: Record<string, HookMode>) {
    this.modes = { ...added, ...Object.fromEntries(Object.entries(loopHooks).map(([name, { mode }]) => [name, mode])) }
  }

  /** Returns the function that takes the tap out again. */
  add(tap: Tap): () => void {
    this.modeOf(tap.name)
    this.taps.add(tap)
    return () => this.taps.delete(tap)
  }

  /** Taps come and go with stages, and tapable cannot remove one, so each call builds its hook. */
  async call(name: string, input: unknown, at: Position): Promise<unknown> {
    const [mode, taps] = [this.modeOf(name), [...this.taps].filter((tap) => tap.name === name)]
    // Quick commands tap nothing, and never pay for loading the library.
    if (taps.length === 0) return mode === 'transform' ? input : undefined
    const Hook = createRequire(import.meta.url)('tapable')[classes[mode]]
    const hook: AsyncSeriesBailHook<Args, unknown> = new Hook(['input', 'at'])
    for (const { order, handler } of taps) hook.tapPromise({ name, stage: order }, handler)
    return hook.promise(input, at)
  }

  private modeOf(name: string): HookMode {
    const names = Object.keys(this.modes)
    if (names.includes(name)) return this.modes[name]!
    throw new InputError(`There is no hook "${name}".${suggest(name, names)} The hooks are: ${names.join(', ')}.`)
  }
}
