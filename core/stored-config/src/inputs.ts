// The files that a config names, so that a resume can tell another spelling of a path from another file.
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { StagePlan } from '@rlvr/core'
import type { Input } from '@rlvr/run'
import { redact } from '@rlvr/run'
import { textsIn } from './portable.js'

/** Reading a whole large file would delay every start. */
const END_BYTES = 32 << 20

/** Where the file that an option named is now. Other text, such as the stop string ".", may name a file by chance. */
export const locatedIn = (inputs: Record<string, Input> | undefined, option: string): string | undefined =>
  /\.(path(\.\d+)?|name|adapter|database|test|validation)$/.test(option) ? inputs?.[option]?.path : undefined

export async function inputsOf({ instances }: StagePlan): Promise<Record<string, Input>> {
  const inputs: Record<string, Input> = {}
  for (const { id, plugin, options, setBy } of instances) {
    for (const [option, value] of Object.entries(redact(options, plugin.schema)!)) {
      const base = setBy[option]?.base
      for (const [name, text] of base === undefined ? [] : textsIn(value, `${id}.${option}`)) {
        const path = resolve(base!, text)
        const found = text === '' ? undefined : await stat(path).catch(() => undefined)
        const isData = found?.isFile() && plugin.provides?.includes('dataset')
        if (found) inputs[name] = { path, digest: isData ? await digestOf(path, found.size) : undefined }
      }
    }
  }
  return inputs
}

/** Undefined for a file that cannot be read, which its own plugin will report. */
async function digestOf(path: string, size: number): Promise<string | undefined> {
  const hash = createHash('sha256').update(`${size} `)
  try {
    for (const range of [{ end: END_BYTES - 1 }, { start: Math.max(END_BYTES, size - END_BYTES) }]) {
      for await (const chunk of createReadStream(path, range)) hash.update(chunk)
    }
    return hash.digest('hex')
  } catch {
    return undefined
  }
}
