// Checks calls against their tools' schemas, and runs them.
import { InputError, type Json, messageOf, suggest } from '@rlvr/core'
import { faultOf, type Outcome, Retries, withDeadline } from '@rlvr/faults'
import type { Call } from '@rlvr/tool-calls'
import type { ErrorObject, ValidateFunction } from 'ajv'
import pLimit from 'p-limit'
import type { Tool, ToolContext } from './tool.js'

/** `error` is the model's to fix. `fault` is not. */
export type Result = { text: string } | { error: string } | { fault: string }

export type Runner = (call: Call, context: ToolContext) => Promise<Result>

interface Limits {
  timeout: number
  concurrency: number
  retrySeconds: number
  warn(text: string): void
}

async function compile(name: string, { description, parameters }: Tool): Promise<ValidateFunction> {
  const { $schema, $async: _, ...rules } = (parameters ?? {}) as Record<string, unknown>
  if (typeof description !== 'string' || rules.type !== 'object') {
    throw new InputError(
      `the tool "${name}" needs a "description", and "parameters" that are a JSON Schema of type "object".`,
    )
  }
  const Compiler = String($schema).includes('draft-0')
    ? (await import('ajv')).Ajv
    : (await import('ajv/dist/2020.js')).Ajv2020
  const ajv = new Compiler({ strict: false, logger: false, allErrors: true, useDefaults: true, ownProperties: true })
  const formats = await import('ajv-formats')
  formats.default.default(ajv)
  try {
    return ajv.compile(rules)
  } catch (error) {
    throw new InputError(`the parameters of the tool "${name}" are not a valid JSON Schema: ${messageOf(error)}`)
  }
}

function explain({ instancePath, message, params }: ErrorObject): string {
  const detail =
    params.additionalProperty ?? params.allowedValues?.map((value: Json) => JSON.stringify(value)).join(', ')
  return `${instancePath.slice(1) || 'arguments'} ${message}${detail ? `: ${detail}` : ''}`
}

/** The fault is one that the model cannot cause. Any other failure is an error for it to read. */
async function run(tool: Tool, call: Call, context: ToolContext, { timeout, warn }: Limits): Promise<Outcome<Result>> {
  const ending = new AbortController()
  const { signal } = ending
  const work = async (): Promise<Outcome<Result>> => {
    try {
      // A copy, since a call that is tried again must get the same arguments.
      const value = await tool.run(structuredClone(call.arguments) as Record<string, Json>, { ...context, signal })
      return { value: { text: typeof value === 'string' ? value : JSON.stringify(value ?? null) } }
    } catch (error) {
      const fault = faultOf(error, call.arguments)
      const isFault = fault.kind === 'infrastructure' || (error as Error | undefined)?.name === 'ToolFault'
      return isFault ? { fault } : { value: { error: messageOf(error) } }
    }
  }
  const waiting = `Waiting for the tool "${call.name}". It times out after ${timeout} s.`
  const limit = tool.bounded ? { seconds: Infinity } : { seconds: timeout, onSlow: () => warn(waiting) }
  const outcome = await withDeadline(work, { ...limit, signal: context.signal }).catch((reason: unknown) => {
    ending.abort(reason)
    throw reason
  })
  if (!outcome.fault) return outcome.value
  const error = `no result after ${timeout} s`
  ending.abort(new Error(error))
  warn(`The tool "${call.name}" gave ${error}.`)
  return { value: { error } }
}

export async function createRunner(tools: Map<string, Tool>, limits: Limits): Promise<Runner> {
  const validators = new Map<string, ValidateFunction>()
  for (const [name, tool] of tools) validators.set(name, await compile(name, tool))
  const names = [...tools.keys()]
  const limit = pLimit(limits.concurrency)
  const retries = new Map(names.map((name) => [name, new Retries()]))
  return async (call, context) => {
    const validate = validators.get(call.name)
    if (!validate) {
      const name = call.name.slice(0, 64)
      return { error: `there is no tool "${name}".${suggest(name, names)} The tools are: ${names.join(', ')}.` }
    }
    if (!validate(call.arguments)) return { error: validate.errors!.slice(0, 3).map(explain).join('; ') }
    const outcome = await retries.get(call.name)!.run(() => limit(run, tools.get(call.name)!, call, context, limits), {
      seconds: limits.retrySeconds,
      signal: context.signal,
      onWait: ({ message }) => limits.warn(`The tool "${call.name}" is failing (${message}). Trying again.`),
    })
    return outcome.fault ? { fault: `the tool "${call.name}" failed: ${outcome.fault.message}` } : outcome.value
  }
}
