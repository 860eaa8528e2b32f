// Checks manifests and options, and fills in defaults. ajv and semver load on first use, since quick commands need neither.

import { createRequire } from 'node:module'
import { messageOf, suggest } from '@rlvr/contracts'
import type { Ajv, ErrorObject, ValidateFunction } from 'ajv'
import { isRecord } from './entries.js'
import { leavesOf } from './instances.js'
import { nameOf } from './needs.js'
import { translate } from './other-trainers.js'
import { type AnyPlugin, type Instance, KERNEL_VERSION } from './plugin.js'

export interface Validation {
  /** Accepts instances that lack an input. Such a plan is for reading, not for running. */
  incomplete?: boolean
  /** Gives the validator for a schema, if one was compiled ahead of time from `ajvOptions`. */
  precompiled?(schema: object): ValidateFunction | undefined
}

const require = createRequire(import.meta.url)

/** Strict mode refuses an unknown or mistyped keyword, so the slower check against the meta-schema is left out. */
export const ajvOptions = {
  allErrors: true,
  useDefaults: true,
  verbose: true,
  strictTypes: false,
  strictTuples: false,
  validateSchema: false,
}

/** An option that nothing reads is an error, even where the plugin's schema forgot to say so. */
export const schemaOf = ({ schema }: AnyPlugin): object => ({
  type: 'object',
  additionalProperties: false,
  ...(isRecord(schema) && schema),
})

export function problemsOf(instance: Instance, validation: Validation): string[] {
  const manifest = manifestProblems(instance)
  const problems = manifest.length > 0 ? manifest : optionProblems(instance, validation)
  return problems.map((text) => `${nameOf(instance)}: ${text}`)
}

const suitsKernel = (range: string): boolean =>
  [KERNEL_VERSION, `^${KERNEL_VERSION}`].includes(range) || require('semver').satisfies(KERNEL_VERSION, range)

function manifestProblems({ id, plugin }: Instance): string[] {
  const { name, kernel, setup, provides = [], requires = [], lifetime = 'stage', mayChange = [] } = plugin
  const checks: [boolean, string][] = [
    [typeof name === 'string' && name !== '', 'its manifest needs a "name".'],
    [/^[\w@/-]+$/.test(id), 'an id may hold only letters, digits, "_" and "-". Give the entry such an "id".'],
    [typeof setup === 'function', 'its manifest needs a "setup" function.'],
    [Array.isArray(provides), '"provides" must be a list of service kinds.'],
    [Array.isArray(requires) || typeof requires === 'function', '"requires" must be a list or a function.'],
    [lifetime === 'run' || lifetime === 'stage', '"lifetime" must be "run" or "stage".'],
    [mayChange === true || Array.isArray(mayChange), '"mayChange" must be true or a list of options.'],
    typeof kernel === 'string'
      ? [
          suitsKernel(kernel),
          `it needs kernel ${kernel}, but this is ${KERNEL_VERSION}. Install versions of the plugin and of @rlvr/core that match.`,
        ]
      : [false, `its manifest needs "kernel", such as "^${KERNEL_VERSION}".`],
  ]
  return checks.filter(([passed]) => !passed).map(([, problem]) => problem)
}

function optionProblems(instance: Instance, { incomplete, precompiled }: Validation): string[] {
  const { plugin, options } = instance
  try {
    const schema = schemaOf(plugin)
    const validate = precompiled?.(schema) ?? (new (require('ajv').Ajv)(ajvOptions) as Ajv).compile(schema)
    if (!validate(options)) return [...new Set(validate.errors!.map((error) => explain(error, instance)))]
    const problem = (!incomplete && plugin.lacks?.(options as never)) || plugin.check?.(options as never)
    return problem ? [problem] : []
  } catch (error) {
    return [`its schema or check is broken: ${messageOf(error)}`]
  }
}

function explain(
  { keyword, instancePath, params, message, data, parentSchema }: ErrorObject,
  instance: Instance,
): string {
  const path = [...instancePath.split('/').slice(1), params.additionalProperty ?? params.missingProperty ?? []].flat()
  const origin = instance.setBy[path[0]]
  const option = `option "${path.join('.')}"${origin ? ` (from ${origin.label})` : ''}`
  if (keyword === 'required')
    return `${option} is missing. Give it in the config, or as --set ${instance.id}.${path.join('.')}=VALUE.`
  if (keyword === 'additionalProperties') {
    const known = Object.keys(parentSchema?.properties ?? {})
    const fix = known.length > 0 ? `It takes: ${known.join(', ')}.` : 'It takes no options.'
    const name: string = params.additionalProperty
    const given = leavesOf({ [name]: (data as Record<string, unknown>)[name] })
    const theirs = instance.plugin.name.startsWith('@rlvr/') ? translate(...given, name, `${instance.id}.${name}`) : ''
    return `unknown ${option}.${theirs || suggest(name, known)} ${fix}`
  }
  const rule = keyword === 'enum' ? `must be one of ${params.allowedValues.join(', ')}` : message
  const shown =
    parentSchema?.writeOnly || typeof data === 'object' ? '' : `, but is ${JSON.stringify(data) ?? typeof data}`
  return `${option} ${rule}${shown.slice(0, 100)}.`
}
