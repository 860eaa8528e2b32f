import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Config, type Entry, InputError, messageOf } from '@rlvr/core'
import { CONFIG_ENDINGS, outsideRuns } from '@rlvr/stored-config'
import { readText } from '@rlvr/text'
import type { Scalar } from 'yaml'
import { importUserModule } from './modules.js'

const MAX_BYTES = 1 << 20

export const isConfigFile = (name: string): boolean =>
  CONFIG_ENDINGS.some((end) => name.toLowerCase().endsWith(`.${end}`))

/** The `rlvr.config.*` in `folder`, if there is one. What lies in a run folder is data. */
export function findConfig(folder: string): string | undefined {
  if (outsideRuns(folder) !== folder) return undefined
  const found = CONFIG_ENDINGS.map((end) => `rlvr.config.${end}`).filter((name) => existsSync(join(folder, name)))
  if (found.length > 1) throw new InputError(`${folder} holds ${found.join(' and ')}. Name the one to use.`)
  return found[0]
}

export async function readConfig(path: string): Promise<Config> {
  if (!existsSync(path) || !statSync(path).isFile())
    throw new InputError(`There is no config file ${path}. Check the path.`)
  const isData = /\.(json|ya?ml)$/i.test(path)
  const value = isData ? await parse(path) : (await importUserModule(pathToFileURL(path).href)).default
  if (typeof value !== 'object' || value === null) {
    const form = isData
      ? 'hold an object with a list "plugins"'
      : 'have "export default defineConfig({ plugins: […] })"'
    throw new InputError(`${path} must ${form}.`)
  }
  if (Array.isArray(value) || 'setup' in value || ('preset' in value && 'plugins' in value && !isData)) {
    return { plugins: [value as Entry] }
  }
  const { $schema: _, ...config } = value as Config & { $schema?: string }
  return config
}

async function parse(path: string): Promise<unknown> {
  if (statSync(path).size > MAX_BYTES) throw new InputError(`${path} is over 1 MiB. Is it data? Pass that with --data.`)
  const text = tidy(await readText(path))
  if (text.trim() === '') throw new InputError(`${path} is empty. Give it a list "plugins", such as ["r1-zero"].`)
  const lineAt = (offset: number): string => `${path}, line ${text.slice(0, offset).split('\n').length}`
  const yaml = await import('yaml')
  try {
    // JSON goes through both parsers: one is strict, and the other notices a repeated key.
    if (/\.json$/i.test(path)) JSON.parse(text)
    const options = { merge: true, logLevel: 'error' } as const
    yaml.visit(yaml.parseDocument(text, options), {
      Scalar(_, scalar) {
        const trap = trapIn(scalar)
        if (trap) throw new InputError(`${lineAt(scalar.range![0])}: ${trap}`)
      },
    })
    return yaml.parse(text, options)
  } catch (error) {
    if (error instanceof InputError) throw error
    const position = /at position (\d+)/.exec(messageOf(error))?.[1]
    const place = position ? lineAt(Number(position)) : path
    throw new InputError(`${place} cannot be read. Fix its syntax: ${messageOf(error)}`)
  }
}

/** Answer formats collide with the syntax of both languages, and would reach the prompt damaged. */
function trapIn({ type, value, comment }: Scalar): string | undefined {
  if (typeof value !== 'string') return undefined
  if (type === 'PLAIN' && comment?.startsWith('###')) return '"####" starts a comment here. Put the text in quotes.'
  const escaped = type === 'QUOTE_DOUBLE' && /[\b\f][a-z]+|\t(?:imes\b|ext\w*\{)/.exec(value)?.[0]
  return escaped ? `${JSON.stringify(escaped)} is read as an escape. Write each backslash twice.` : undefined
}

/** Undoes what copying from a chat or a web page does: a code fence, and no-break spaces in the indent or after a key. */
const tidy = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/^(\s*)```\w*(\n[\s\S]*\n)```\s*$/, '$1$2')
    .replace(/^[ \u00a0-]*(?:"?[\w$.-]+"?:[ \u00a0]*)?/gm, (start) => start.replaceAll('\u00a0', ' '))
