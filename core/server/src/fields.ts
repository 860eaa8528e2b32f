// What the two APIs' requests have in common. A field that no schema names is refused.
import type { Json } from '@rlvr/contracts'
import { z } from 'zod'
import type { Question, Settings, Tool } from './backend.js'
import { ApiError, invalid } from './errors.js'

export const MAX_MESSAGES = 4096

const isRecord = (value: unknown): value is Record<string, Json> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Passes the client's own object on, with its keys in their order. */
const record = z.custom<Record<string, Json>>(isRecord, 'must be an object')

/** It has no effect on the result. */
export const harmless = z.unknown().optional()

/** A parameter that is not supported, but for the values that do nothing. */
export const neutral = (...values: Json[]) =>
  z
    .unknown()
    .refine((given) => values.some((value) => JSON.stringify(value) === JSON.stringify(given)), {
      error: `is not supported. Leave it out, or send ${JSON.stringify(values[0])}.`,
      params: { code: 'unsupported_parameter' },
    })
    .optional()

/** A string stands for a list of one. */
export const listOf = <Item extends z.ZodType>(items: z.ZodArray<Item>, wrap: (text: string) => unknown) =>
  z
    .custom((given) => typeof given === 'string' || Array.isArray(given), 'must be a string or a list.')
    .transform((given) => (typeof given === 'string' ? [wrap(given)] : given))
    .pipe(items)

const part = z.object({
  type: z.enum(['text', 'input_text', 'output_text'], 'is not supported, since the model reads only text.'),
  text: z.string(),
})

export const content = listOf(z.array(part), (text) => ({ type: 'text', text })).transform((parts) =>
  parts.map(({ text }) => text).join('\n'),
)

export const functionType = z.literal('function', 'is not supported. Only tools of the type "function" are.')
export const toolName = z.string().regex(/^[\w-]{1,128}$/, 'must be 1 to 128 letters, digits, _ or -.')
export const toolFields = { name: toolName, description: z.string().nullish(), parameters: record.nullish() }
export const schemaFields = { schema: record.nullish(), description: z.string().nullish() }
export const toolModes = z.enum(['auto', 'none', 'required'])
export const TOOL_CHOICES = 'must be "auto", "none", "required" or one function.'
export const MAX_TOOLS = 128
export const maxTokens = z.int().min(1).optional()

export const sharedFields = {
  model: z.string().optional(),
  stream: z.boolean().default(false),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).optional(),
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().min(0).max(1).optional(),
  top_k: z.int().min(-1).optional(),
  seed: z.number().refine(Number.isInteger, 'must be a whole number.').optional(),
  stop: listOf(z.array(z.string().max(256)).max(16), (text) => text).optional(),
  top_logprobs: z.int().min(0).max(20).optional(),
  parallel_tool_calls: z.boolean().default(true),
  store: z.boolean().default(true),
  metadata: record.optional(),
  user: harmless,
  safety_identifier: harmless,
  service_tier: harmless,
  prompt_cache_key: harmless,
  prompt_cache_retention: harmless,
  prompt_cache_options: harmless,
  frequency_penalty: neutral(0),
  presence_penalty: neutral(0),
  repetition_penalty: neutral(1),
  min_p: neutral(0),
  logit_bias: neutral({}),
}

export function settingsOf(given: z.output<z.ZodObject<typeof sharedFields>>): Settings {
  const { temperature, top_p: topP, top_k, seed, stop } = given
  return { temperature, topP, topK: top_k && Math.max(0, top_k), seed, stop: stop?.filter(Boolean) }
}

export const toolOf = ({ name, description, parameters }: z.output<z.ZodObject<typeof toolFields>>): Tool => ({
  name,
  description: description ?? '',
  parameters: parameters ?? { type: 'object', properties: {} },
})

export function formatOf(
  type: string | undefined,
  given?: z.output<z.ZodObject<typeof schemaFields>>,
): Question['format'] {
  if (!type?.startsWith('json')) return undefined
  return { schema: given?.schema ?? undefined, description: given?.description ?? undefined }
}

/** Null stands for a field that is left out. */
export function check<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  if (!isRecord(body)) throw new ApiError(400, 'invalid_json', 'The body must be a JSON object.')
  const { data, error } = schema.safeParse(Object.fromEntries(Object.entries(body).filter(([, one]) => one !== null)))
  if (!error) return data
  const issue = error.issues[0]!
  if (issue.code === 'unrecognized_keys') {
    const param = z.core.toDotPath([...issue.path, issue.keys[0]!.slice(0, 100)])
    throw invalid(param, 'is not supported. Leave it out.', 'unsupported_parameter')
  }
  throw invalid(z.core.toDotPath(issue.path), issue.message, issue.code === 'custom' ? issue.params?.code : undefined)
}
