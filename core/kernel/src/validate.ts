// Checks manifests and options, and fills in defaults.
import type { Ajv, ErrorObject } from 'ajv'
import satisfies from 'semver/functions/satisfies.js'
import { type Draft, isRecord, nameOf } from './entries.js'
import { messageOf } from './errors.js'
import { KERNEL_VERSION } from './plugin.js'
import { suggest } from './text.js'

/** ajv loads here and not at import, so that a verifier used as a plain function does not pay for it. */
export async function createValidator(): Promise<(draft: Draft) => string[]> {
  const { Ajv } = await import('ajv')
  // Each schema runs once, so compiling is the cost. Strict mode still refuses an unknown or mistyped keyword.
  const quick = { validateSchema: false, code: { optimize: false } }
  const ajv = new Ajv({
    allErrors: true,
    useDefaults: true,
    verbose: true,
    strictTypes: false,
    strictTuples: false,
    ...quick,
  })
  return (draft) => {
    const manifest = manifestProblems(draft)
    return (manifest.length > 0 ? manifest : optionProblems(ajv, draft)).map((text) => `${nameOf(draft)}: ${text}`)
  }
}

function manifestProblems({ id, plugin }: Draft): string[] {
  const { name, kernel, setup, provides = [], requires = [], lifetime = 'stage' } = plugin
  const checks: [boolean, string][] = [
    [typeof name === 'string' && name !== '', 'its manifest needs a "name".'],
    [/^[\w@/-]+$/.test(id), 'an id may hold only letters, digits, "_" and "-". Give the entry such an "id".'],
    [typeof setup === 'function', 'its manifest needs a "setup" function.'],
    [Array.isArray(provides), '"provides" must be a list of service kinds.'],
    [Array.isArray(requires) || typeof requires === 'function', '"requires" must be a list or a function.'],
    [lifetime === 'run' || lifetime === 'stage', '"lifetime" must be "run" or "stage".'],
    typeof kernel === 'string'
      ? [
          satisfies(KERNEL_VERSION, kernel),
          `it needs kernel ${kernel}, but this is ${KERNEL_VERSION}. Install versions of the plugin and of @rlvr/core that match.`,
        ]
      : [false, `its manifest needs "kernel", such as "^${KERNEL_VERSION}".`],
  ]
  return checks.filter(([passed]) => !passed).map(([, problem]) => problem)
}

function optionProblems(ajv: Ajv, draft: Draft): string[] {
  const { schema, check } = draft.plugin
  try {
    // An option that nothing reads is an error even where the schema forgot to say so.
    const validate = ajv.compile({ type: 'object', additionalProperties: false, ...(isRecord(schema) && schema) })
    if (!validate(draft.options)) return [...new Set(validate.errors!.map((error) => explain(error, draft)))]
    const problem = check?.(draft.options as never)
    return problem ? [problem] : []
  } catch (error) {
    return [`its schema or check is broken: ${messageOf(error)}`]
  }
}

function explain({ keyword, instancePath, params, message, data, parentSchema }: ErrorObject, draft: Draft): string {
  const path = [...instancePath.split('/').slice(1), params.additionalProperty ?? params.missingProperty ?? []].flat()
  const origin = draft.setBy[path[0]]
  const option = `option "${path.join('.')}"${origin ? ` (from ${origin.label})` : ''}`
  if (keyword === 'required')
    return `${option} is missing. Give it in the config, or as --set ${draft.id}.${path.join('.')}=VALUE.`
  if (keyword === 'additionalProperties') {
    const known = Object.keys(parentSchema?.properties ?? {})
    const cure = known.length > 0 ? `It takes: ${known.join(', ')}.` : 'It takes no options.'
    return `unknown ${option}.${suggest(params.additionalProperty, known)} ${cure}`
  }
  const rule = keyword === 'enum' ? `must be one of ${params.allowedValues.join(', ')}` : message
  const shown =
    parentSchema?.writeOnly || typeof data === 'object' ? '' : `, but is ${JSON.stringify(data) ?? typeof data}`
  return `${option} ${rule}${shown.slice(0, 100)}.`
}
