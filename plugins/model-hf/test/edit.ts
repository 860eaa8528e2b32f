import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'

/** A scratch copy of a folder, with these keys set in its JSON files. */
export function edited(source: string, changes: Record<string, object> = {}): string {
  const folder = scratch()
  cpSync(source, folder, { recursive: true })
  for (const [file, change] of Object.entries(changes)) {
    const path = join(folder, file)
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }))
  }
  return folder
}

export const refusal = (text: RegExp) => ({ name: 'InputError', message: expect.stringMatching(text) })
