// Decides which instance serves each need.
import { InputError, type ServiceKind, suggest } from '@rlvr/contracts'
import type { Instance, Need } from './plugin.js'

export const nameOf = ({ id, plugin }: Instance): string => `${id} (${plugin.name})`

type FullNeed = Exclude<Need, string>

const spell = (need: Need): FullNeed => (typeof need === 'string' ? { kind: need } : need)

export function needsOf({ plugin: { requires = [] }, options }: Instance): FullNeed[] {
  return (typeof requires === 'function' ? requires(options as never) : requires).map(spell)
}

export const lastsTheRun = ({ plugin }: Instance): boolean => plugin.lifetime === 'run'

/**
 * The provider for `need`, or undefined for an optional one that nothing provides.
 * Without an id, instances that another one names give way: a wrapper or a mix wins over what it holds.
 */
export function providerFor(all: readonly Instance[], need: Need, asker: Instance | string): Instance | undefined {
  const { kind, id, optional } = spell(need)
  const who = typeof asker === 'string' ? asker : nameOf(asker)
  const providers = all.filter((instance) => instance.plugin.provides?.includes(kind))
  const ids = providers.map((instance) => instance.id)
  if (id !== undefined) {
    if (ids.includes(id)) return providers[ids.indexOf(id)]
    const fix =
      ids.length > 0 ? `Name one of: ${ids.join(', ')}.` : `Add a plugin that provides "${kind}" with that id.`
    throw new InputError(`${who} needs the ${kind} "${id}", which no entry provides.${suggest(id, ids)} ${fix}`)
  }
  const others = providers.filter((instance) => instance !== asker)
  const unnamed = others.filter((instance) => !isNamed(all, kind, instance.id))
  const candidates = unnamed.length > 0 ? unnamed : others
  const [first, second] = candidates
  if (second) {
    const choices = candidates.map(({ id, plugin, origins }) => `${id} (${plugin.name}, from ${origins[0]})`)
    throw new InputError(
      `"${kind}" has ${choices.length === 2 ? 'two' : choices.length} providers: ${choices.join(' and ')}. ` +
        `Remove one, or reuse the id "${first!.id}".`,
    )
  }
  if (first || optional) return first
  throw new InputError(`${who} needs "${kind}", which no entry provides. Add a plugin that provides it, or a preset.`)
}

const isNamed = (all: readonly Instance[], kind: ServiceKind, id: string): boolean =>
  all.some((instance) => needsOf(instance).some((need) => need.kind === kind && need.id === id))

export const dependenciesOf = (all: readonly Instance[], instance: Instance, needs = needsOf(instance)): Instance[] =>
  needs.flatMap((need) => providerFor(all, need, instance) ?? [])

/** True if the instance calls on an engine, itself or through what it needs. */
export function usesEngine(all: readonly Instance[], instance: Instance): boolean {
  const needs = needsOf(instance).filter(({ late }) => !late)
  return (
    needs.some(({ kind }) => kind === 'sampler' || kind === 'learner') ||
    dependenciesOf(all, instance, needs).some((dependency) => usesEngine(all, dependency))
  )
}

/** Throws for a missing or doubled provider, a cycle, or an instance that would outlive what it needs. */
export function checkWiring(all: readonly Instance[]): void {
  const done = new Set<Instance>()
  function visit(instance: Instance, path: Instance[]): void {
    if (done.has(instance)) return
    if (path.includes(instance)) {
      const cycle = [...path.slice(path.indexOf(instance)), instance].map(nameOf).join(' → ')
      throw new InputError(
        `These plugins need each other in a cycle: ${cycle}. Remove one, or point it at another entry.`,
      )
    }
    for (const dependency of dependenciesOf(all, instance)) {
      if (lastsTheRun(instance) && !lastsTheRun(dependency)) {
        throw new InputError(
          `${nameOf(instance)} lasts the whole run, but needs ${nameOf(dependency)}, which lasts one stage. ` +
            `Give the latter "lifetime: 'run'".`,
        )
      }
      visit(dependency, [...path, instance])
    }
    done.add(instance)
  }
  for (const instance of all) visit(instance, [])
}
