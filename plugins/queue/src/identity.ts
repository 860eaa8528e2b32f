// What decides a verdict. A trainer and a worker share jobs only if they agree on all of it.
import { createHash } from 'node:crypto'
import { dependenciesOf, type Instance, type Plan, type StagePlan } from '@rlvr/core'
import { redact } from '@rlvr/run'
import type { QueueOptions } from './options.js'
import { PROTOCOL } from './protocol.js'

export interface Identity {
  /** Names the queue. */
  digest: string
  /** From a path such as `verifier.timeout` to its value as short text. It holds no secret. */
  facts: Record<string, string>
}

const MAX_VALUE = 60
const MAX_DIFFERENCES = 3

const hash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16)

/** Checkouts may differ in their line endings. */
const sourceOf = (code: unknown): string => String(code).replaceAll('\r\n', '\n')

/** The limits that the grader would set if the verifier ran beside it. */
export function graderLimits({ instances }: StagePlan): { timeout?: unknown; workerMemory?: unknown } {
  const { timeout, workerMemory } = instances.find(({ plugin }) => plugin.provides?.includes('grader'))?.options ?? {}
  return { timeout, workerMemory }
}

export async function identityOf(
  plan: Plan,
  at: number,
  { verifier, local, revision }: QueueOptions,
): Promise<Identity> {
  const stage = plan.stages[at]!
  const facts: Record<string, string> = { protocol: String(PROTOCOL) }
  const note = (path: string, value: unknown): void => {
    const text = JSON.stringify(value)
    if (text !== undefined) facts[path] = text.length > MAX_VALUE ? `#${hash(text)}` : text
  }
  /** `shown` is `value` redacted, which hides the secrets but also a function's text. */
  function noteAll(path: string, value: unknown, shown: unknown): void {
    if (shown === '[secret]') return
    if (typeof value === 'function') facts[path] = `#${hash(sourceOf(value))}`
    else if (typeof shown !== 'object' || shown === null || Object.keys(shown).length === 0) note(path, shown)
    else for (const [key, item] of Object.entries(shown)) noteAll(`${path}.${key}`, Object(value)[key], item)
  }

  note('revision', revision)
  note("the reward's timeout", graderLimits(stage).timeout)
  const involved = new Set<Instance>(stage.instances.filter(({ id }) => id === verifier))
  for (const instance of involved) {
    for (const dependency of dependenciesOf(stage.instances, instance)) involved.add(dependency)
    const { id, plugin, options } = instance
    note(id, plugin.name)
    const code = Object.values(plugin).filter((member) => typeof member === 'function')
    facts[`the code of ${id}`] = `#${hash(code.map(sourceOf).join('\n'))}`
    const { mayChange = [] } = plugin
    if (mayChange === true) continue
    const free = [...mayChange, ...local]
    for (const [key, shown] of Object.entries(redact(options, plugin.schema)!)) {
      if (!free.includes(key) && !free.includes(`${id}.${key}`)) noteAll(`${id}.${key}`, options[key], shown)
    }
  }
  // The files' names are left out, since each machine has its own folders.
  for (const [id, files] of Object.entries((await plan.digestCode?.([...involved])) ?? {})) {
    facts[`the code of ${id}`] = `#${hash([facts[`the code of ${id}`], ...Object.values(files).sort()].join())}`
  }
  const sorted = Object.entries(facts).sort(([a], [b]) => (a < b ? -1 : 1))
  return { digest: hash(JSON.stringify(sorted)), facts }
}

/** How the nearest of `others` differs from `ours`. */
export function nearestDifference(ours: Identity, others: Identity[]): string {
  const [nearest = []] = others.map((other) => differences(ours, other)).sort((a, b) => a.length - b.length)
  const more = nearest.length - MAX_DIFFERENCES
  return nearest.slice(0, MAX_DIFFERENCES).join('; ') + (more > 0 ? `; and ${more} more` : '')
}

function differences({ facts: ours }: Identity, { facts: theirs }: Identity): string[] {
  return Object.keys({ ...ours, ...theirs }).flatMap((path) => {
    const [here = 'unset', there = 'unset'] = [ours[path], theirs[path]]
    if (here === there) return []
    if (here.startsWith('#') || String(there).startsWith('#')) return `${path} differs`
    return `${path} is ${here} here and ${String(there).slice(0, MAX_VALUE)} there`
  })
}
