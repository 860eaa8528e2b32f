// What the base model says about its licence. Nothing is guessed.
import { statSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import { type Host, messageOf } from '@rlvr/core'
import { openModelRepo } from '@rlvr/hub'
import type { ModelName } from '@rlvr/inference'
import { warn } from '../job.js'

const TERMS = ['LICENSE', 'LICENSE.txt', 'LICENSE.md', 'NOTICE']
const MAX_BYTES = 2 ** 20

export interface Licence {
  /** The keys of the Hub's front matter. */
  fields: { license?: string | string[]; license_name?: string; license_link?: string }
  /** The files of `TERMS` that the export now has. */
  files: string[]
  /** False if the model has no card, or it could not be fetched. */
  hasCard: boolean
}

/** The content of each of these files that the model has, as far as can be told. */
async function filesOf({ name, revision }: ModelName, names: string[], { signal }: Host): Promise<Map<string, Buffer>> {
  const repo = isAbsolute(name) ? undefined : await openModelRepo(name, { revision, signal })
  const files = new Map<string, Buffer>()
  for (const file of names) {
    const path = repo ? await repo.findOptional(file) : join(name, file)
    const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })
    if (stats?.isFile() && stats.size <= MAX_BYTES) files.set(file, await readFile(path!))
  }
  return files
}

async function fieldsIn(card: string, files: string[]): Promise<Licence['fields']> {
  const { parseDocument } = await import('yaml')
  const matter = parseDocument(/^\s*---\r?\n(.*?)\r?\n---/s.exec(card)?.[1] ?? '')
  const { license, license_name: name, license_link: link } = Object(matter.errors.length === 0 && matter.toJS())
  const isName = (value: unknown): boolean => typeof value === 'string' && /^[\w .+()-]{1,100}$/.test(value)
  if (![license].flat().every(isName) || license.length === 0) return {}
  const isLink = typeof link === 'string' && (/^https:\/\/[^\s@]+$/.test(link) || files.includes(link))
  return { license, ...(isName(name) && { license_name: name }), ...(isLink && { license_link: link }) }
}

/** Copies the model's terms into `draft`. */
export async function carryLicence(model: ModelName | undefined, draft: string, host: Host): Promise<Licence> {
  const found = await (model && filesOf(model, ['README.md', ...TERMS], host))?.catch((error: unknown) => {
    host.signal.throwIfAborted()
    warn(host, `The card cannot state the base model's license: ${messageOf(error)}`)
  })
  const files = TERMS.filter((file) => found?.has(file))
  for (const file of files) await writeFile(join(draft, file), found!.get(file)!)
  const card = found?.get('README.md')
  return { fields: card ? await fieldsIn(String(card), files) : {}, files, hasCard: card !== undefined }
}
