// What a run that is not the user's own may set. Programs, hosts, variables and places to write are all named by text,
// so text counts only where it is known to be none of those.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, type Instance } from '@rlvr/core'
import { holds, realPath } from './folders.js'
import type { StoredRun } from './open.js'

/** The built-in plugins whose text options are prompts, ids or files to read: all of them, or those listed. */
const PLAIN_TEXT: [plugins: RegExp, options?: string[]][] = [
  [/^(data|model-hf|tasks(-\w+)?|generate|env-(prompt|robot)|extract|reward(-nover)?|sft)(#\w+)?$/],
  [/^env-tools$|^env-openenv#tasks$/],
  [/^env-(agent|openenv|tools#mcp)$/, ['fields', 'system', 'show', 'include']],
  [/^verifier-(math|text|logic|sql)$|^verifier-code#extractor$|^reward-judge$/],
  [/^verifier-code(#sandbox)?$/, ['compare', 'packages']],
  [/^engine-(onnx|torch)$/, ['model', 'targets', 'adapter', 'device']],
  [/^reward-judge#local$/, ['model', 'engine', 'variables']],
]

/** Whether the schema itself offers `text` at `keys`, as a choice or as the default. */
function offers(schema: unknown, keys: string[], text: string): boolean {
  const {
    enum: choices = [],
    const: only,
    default: usual,
    anyOf = [],
    properties,
    additionalProperties,
    items,
  } = Object(schema)
  if (anyOf.some((one: unknown) => offers(one, keys, text))) return true
  const [key, ...rest] = keys
  if (key === undefined) return [...choices, only, usual].includes(text)
  return offers(properties?.[key] ?? items ?? additionalProperties, rest, text)
}

/** Whether a stranger may give the plugin this text. `path` is the option, such as `wandb.project`. */
export function isHarmless({ name, schema }: Instance['plugin'], path: string, text: string): boolean {
  const keys = path.split('.')
  const builtIn = /^@rlvr\/plugin-(.+)/.exec(name)?.[1] ?? ''
  const isPlain = PLAIN_TEXT.some(
    ([plugins, options]) => plugins.test(builtIn) && (options?.includes(keys[0]!) ?? true),
  )
  return isPlain || offers(schema, keys, text)
}

export const HOW_TO_NAME_A_CONFIG = `Or name a config that you trust:
  rlvr eval CONFIG --adapter RUN/adapter
  rlvr audit RUN CONFIG --rescore
  rlvr train CONFIG --resume --out RUN
  rlvr train CONFIG --from RUN`

export const refusedOption = ({ folder }: StoredRun, option: string, text: string): InputError =>
  new InputError(
    `${folder} sets ${option} to ${JSON.stringify(text).slice(0, 200)}. That may name a program, a host or a place to ` +
      `write, and the run is not known to be yours. If you trust the value, give it with --set. ${HOW_TO_NAME_A_CONFIG}`,
  )

/** For a folder that is about to be written to or copied. Its owner may keep a part of it on another disk. */
export function refuseLinks({ folder, isOwn }: Pick<StoredRun, 'folder' | 'isOwn'>, depth = 2, root = folder): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (entry.isDirectory() && depth > 1) refuseLinks({ folder: path, isOwn }, depth - 1, root)
    if (!entry.isSymbolicLink()) continue
    const isInside = existsSync(path) && holds(realPath(root), realPath(path))
    if (isInside || (isOwn && statSync(path, { throwIfNoEntry: false })?.isDirectory())) continue
    throw new InputError(`${path} is a link that leads out of the run. Remove it, or put a copy of its target there.`)
  }
}
