// A plan as config.json holds it.
import { isAbsolute } from 'node:path'
import type { Json } from '@rlvr/contracts'

/** As much of the kernel's instance as is stored. */
interface Instance extends Pick<InstanceDescription, 'id' | 'origins'> {
  plugin: { name: string; schema?: unknown }
  options: object
  chosenBy?: Origin
  setBy: Record<string, Origin>
  leavesSetBy?: Record<string, Origin>
}

type Origin = { label: string; reason?: string }

export interface InstanceDescription {
  id: string
  plugin: string
  options: Record<string, Json>
  /** The entry that added it, then each that changed it. */
  origins: string[]
  /** The entry that put this plugin here. Older runs lack it, and `nestedSetBy`. */
  chosenBy?: Origin
  /** Who set each option. Those not listed have their defaults. */
  setBy: Record<string, string>
  /** The same for each value inside an option, by a path such as `parts.format.weight`. */
  nestedSetBy?: Record<string, string>
  /** Why, for the options whose entry gave a reason. */
  reasons?: Record<string, string>
}

export interface PlanDescription {
  stages: { name: string; plugins: InstanceDescription[] }[]
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))

const SECRET_KEY = /(secret|password|api[-_]?key|authorization|(access|auth|hf)[-_]?token|^token)$/i

const URL_SECRET =
  /(?<=:\/\/)[^/\s@]+(?=@)|(?<=[?&](?:api[-_]?key|key|(?:access_)?token|secret|password|sig)=)[^&\s]+/gi

/** A config may hand one of these to an option of any name. A short value or a path is no key. */
const environmentSecrets = (): string[] =>
  Object.entries(process.env).flatMap(([name, value = '']) =>
    /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) && value.length >= 12 && !isAbsolute(value) ? value : [],
  )

/** A JSON copy with secrets and credentials in URLs hidden. Functions are given by name. */
export const redact = (value: unknown, schema?: unknown, key = ''): Json =>
  hide(value, schema, key, environmentSecrets())

function hide(value: unknown, schema: unknown, key: string, secrets: string[]): Json {
  const rules = isRecord(schema) ? schema : {}
  if (rules.writeOnly || (typeof value === 'string' && SECRET_KEY.test(key))) return '[secret]'
  if (typeof value === 'function') return `[function ${value.name}]`
  if (typeof value === 'string')
    return secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), value.replace(URL_SECRET, '[secret]'))
  if (Array.isArray(value)) return value.map((item) => hide(item, rules.items, '', secrets))
  if (!isRecord(value)) return value instanceof RegExp || typeof value === 'bigint' ? String(value) : (value as Json)
  const properties = isRecord(rules.properties) ? rules.properties : {}
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name,
      hide(item, properties[name] ?? rules.additionalProperties, name, secrets),
    ]),
  )
}

/** The plan as JSON that is safe to print and store. */
export const describePlan = ({ stages }: { stages: { name: string; instances: Instance[] }[] }): PlanDescription => ({
  stages: stages.map(({ name, instances }) => ({
    name,
    plugins: instances.map(({ id, plugin, options, origins, chosenBy, setBy, leavesSetBy = {} }) => ({
      id,
      plugin: plugin.name,
      options: redact(options, plugin.schema) as Record<string, Json>,
      origins,
      ...(chosenBy && { chosenBy: { label: chosenBy.label, ...(chosenBy.reason && { reason: chosenBy.reason }) } }),
      setBy: labelsOf(Object.entries(setBy)),
      ...nestedOf(leavesSetBy),
      ...reasonsOf(setBy),
    })),
  })),
})

const labelsOf = (origins: [string, Origin][]): Record<string, string> =>
  Object.fromEntries(origins.map(([option, { label }]) => [option, label]))

function nestedOf(leaves: Instance['setBy']): Pick<InstanceDescription, 'nestedSetBy'> {
  const nested = Object.entries(leaves).filter(([path]) => path.includes('.'))
  return nested.length > 0 ? { nestedSetBy: labelsOf(nested) } : {}
}

function reasonsOf(setBy: Instance['setBy']): Pick<InstanceDescription, 'reasons'> {
  const reasons = Object.entries(setBy).flatMap(([option, { reason }]) => (reason ? [[option, reason]] : []))
  return reasons.length > 0 ? { reasons: Object.fromEntries(reasons) } : {}
}
