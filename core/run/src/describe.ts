// A plan as config.json holds it.
import type { Json } from '@rlvr/contracts'

/** As much of the kernel's instance as is stored. */
interface Instance extends Pick<InstanceDescription, 'id' | 'origins'> {
  plugin: { name: string; schema?: unknown }
  options: object
  setBy: Record<string, { label: string; reason?: string }>
}

export interface InstanceDescription {
  id: string
  plugin: string
  options: Record<string, Json>
  /** The entry that added it, then each that changed it. */
  origins: string[]
  /** Who set each option. Those not listed have their defaults. */
  setBy: Record<string, string>
  /** Why, for the options whose entry gave a reason. */
  reasons?: Record<string, string>
}

export interface PlanDescription {
  stages: { name: string; plugins: InstanceDescription[] }[]
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))

const SECRET_KEY = /(secret|password|api[-_]?key|authorization|(access|auth|hf)[-_]?token|^token)$/i

/** A JSON copy with secrets and credentials in URLs hidden. Functions are given by name. */
export function redact(value: unknown, schema?: unknown, key = ''): Json {
  const rules = isRecord(schema) ? schema : {}
  if (rules.writeOnly || (typeof value === 'string' && SECRET_KEY.test(key))) return '[secret]'
  if (typeof value === 'function') return `[function ${value.name}]`
  if (typeof value === 'string') return value.replace(/(:\/\/)[^/\s@]+@/g, '$1[secret]@')
  if (Array.isArray(value)) return value.map((item) => redact(item, rules.items))
  if (!isRecord(value)) return value instanceof RegExp || typeof value === 'bigint' ? String(value) : (value as Json)
  const properties = isRecord(rules.properties) ? rules.properties : {}
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name,
      redact(item, properties[name] ?? rules.additionalProperties, name),
    ]),
  )
}

/** The plan as JSON that is safe to print and store. */
export const describePlan = ({ stages }: { stages: { name: string; instances: Instance[] }[] }): PlanDescription => ({
  stages: stages.map(({ name, instances }) => ({
    name,
    plugins: instances.map(({ id, plugin, options, origins, setBy }) => ({
      id,
      plugin: plugin.name,
      options: redact(options, plugin.schema) as Record<string, Json>,
      origins,
      setBy: Object.fromEntries(Object.entries(setBy).map(([option, { label }]) => [option, label])),
      ...reasonsOf(setBy),
    })),
  })),
})

function reasonsOf(setBy: Instance['setBy']): Pick<InstanceDescription, 'reasons'> {
  const reasons = Object.entries(setBy).flatMap(([option, { reason }]) => (reason ? [[option, reason]] : []))
  return reasons.length > 0 ? { reasons: Object.fromEntries(reasons) } : {}
}
