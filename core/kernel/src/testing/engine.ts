import type { Entry } from '../plan/config.js'
import type { AnyPlugin } from '../plan/plugin.js'
import { resolvePlan } from '../plan/resolve.js'
import { Kernel } from '../wire/kernel.js'
import { learnerChecks } from './learner-checks.js'
import { type Ports, prepare } from './rig.js'
import { suite } from './runner.js'
import { samplerChecks } from './sampler-checks.js'
import { stateChecks } from './state-checks.js'
import { streamChecks } from './stream-checks.js'

export interface EngineTestOptions {
  /** Entries for what the engine requires. The model should be tiny, with a vocabulary of a few hundred tokens. */
  plugins: Entry[]
  options?: Record<string, unknown>
  /** How far two ways to one logprob may differ. Default: 1e-3. */
  tolerance?: number
}

/** Declares the suite that every engine must pass: all that `Sampler` and `Learner` promise. */
export function testEngine(plugin: AnyPlugin, { plugins, options, tolerance = 1e-3 }: EngineTestOptions): void {
  async function open(): Promise<Ports> {
    const kernel = new Kernel(await resolvePlan({ plugins: [plugins, { use: plugin, id: 'engine', options }] }))
    try {
      const [sampler, learner] = [await kernel.get('sampler'), await kernel.get('learner')]
      return { sampler, learner, tokenizer: (await kernel.get('model')).tokenizer, close: () => kernel.close() }
    } catch (error) {
      await kernel.close()
      throw error
    }
  }
  suite<Ports>(
    options ? `${plugin.name} with ${JSON.stringify(options)}` : plugin.name,
    open,
    Object.entries({ ...samplerChecks, ...streamChecks, ...learnerChecks, ...stateChecks }).map(([name, check]) => [
      name,
      async (ports) => check(await prepare(ports, open, tolerance)),
    ]),
  )
}
