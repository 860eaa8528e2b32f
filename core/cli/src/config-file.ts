import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Config, type Entry, InputError, messageOf } from '@rlvr/core'
import { importUserModule } from './modules.js'

const ENDINGS = ['ts', 'mts', 'js', 'mjs', 'cjs', 'json', 'yaml', 'yml']
const MAX_BYTES = 1 << 20

export const isConfigFile = (name: string): boolean => ENDINGS.some((end) => name.toLowerCase().endsWith(`.${end}`))

/** The `rlvr.config.*` in `folder`, if there is one. */
export function findConfig(folder: string): string | undefined {
  const found = ENDINGS.map((end) => `rlvr.config.${end}`).filter((name) => existsSync(join(folder, name)))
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
  const text = decode(readFileSync(path))
  const yaml = await import('yaml')
  try {
    // JSON goes through both parsers: one is strict, and the other notices a repeated key.
    if (/\.json$/i.test(path)) JSON.parse(text)
    return yaml.parse(text, { merge: true, logLevel: 'error' })
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1]
    const line = position ? `, line ${text.slice(0, Number(position)).split('\n').length}` : ''
    throw new InputError(`${path}${line} cannot be read. Mend its syntax: ${messageOf(error)}`)
  }
}

function decode(bytes: Buffer): string {
  const utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.subarray(0, 2).toString('hex')]
  try {
    return new TextDecoder(utf16 ?? 'utf-8', { fatal: true }).decode(bytes)
  } catch {
    return new TextDecoder('windows-1252').decode(bytes)
  }
}
