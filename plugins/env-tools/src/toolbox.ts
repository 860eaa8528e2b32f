// Checks calls against their tools' schemas, and runs them.
import { InputError, type Json, messageOf, suggest } from '@rlvr/core'
import type { ErrorObject, ValidateFunction } from 'ajv'
import pLimit from 'p-limit'
import type { Tool, ToolContext } from './tool.js'

export interface Call {
  name: string
  arguments: Json
}

/** `error` is the model's to mend. `fault` is not. */
export type Result = { text: string } | { error: string } | { fault: string }

export type Runner = (call: Call, context: ToolContext) => Promise<Result>

const OUTAGE = /^(ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ENOSPC|ENOMEM|EMFILE)$/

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

function isFault(error: unknown): boolean {
  const { name, code, cause } = (error ?? {}) as { name?: string; code?: string; cause?: { code?: string } }
  return name === 'ToolFault' || OUTAGE.test(String(code ?? cause?.code))
}

async function run(tool: Tool, call: Call, context: ToolContext, seconds: number): Promise<Result> {
  context.signal.throwIfAborted()
  const ending = new AbortController()
  const ended = new Promise<never>((_, reject) =>
    ending.signal.addEventListener('abort', () => reject(ending.signal.reason)),
  )
  const interrupt = (): void => ending.abort(context.signal.reason)
  const timer = tool.bounded
    ? undefined
    : setTimeout(() => ending.abort(new Error(`no result after ${seconds} s`)), 1000 * seconds)
  context.signal.addEventListener('abort', interrupt)
  try {
    const work = async (): Promise<Json> =>
      tool.run(call.arguments as Record<string, Json>, { ...context, signal: ending.signal })
    const value = await Promise.race([ended, work()])
    return { text: typeof value === 'string' ? value : JSON.stringify(value ?? null) }
  } catch (error) {
    context.signal.throwIfAborted()
    return isFault(error)
      ? { fault: `the tool "${call.name}" failed: ${messageOf(error)}` }
      : { error: messageOf(error) }
  } finally {
    clearTimeout(timer)
    context.signal.removeEventListener('abort', interrupt)
  }
}

export async function createRunner(
  tools: Map<string, Tool>,
  options: { timeout: number; concurrency: number },
): Promise<Runner> {
  const validators = new Map<string, ValidateFunction>()
  for (const [name, tool] of tools) validators.set(name, await compile(name, tool))
  const names = [...tools.keys()]
  const limit = pLimit(options.concurrency)
  return async (call, context) => {
    const validate = validators.get(call.name)
    if (!validate) {
      const name = call.name.slice(0, 64)
      return { error: `there is no tool "${name}".${suggest(name, names)} The tools are: ${names.join(', ')}.` }
    }
    if (!validate(call.arguments)) return { error: validate.errors!.slice(0, 3).map(explain).join('; ') }
    return limit(() => run(tools.get(call.name)!, call, context, options.timeout))
  }
}
