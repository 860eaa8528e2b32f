// What the templates share.
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'

/** The text of each file, for a package of that name with these dependencies on rlvr's tarballs. */
export type Template = (name: string, vendored: Record<string, string>) => Record<string, string>

export async function writeTexts(folder: string, texts: Record<string, string>): Promise<void> {
  for (const [file, text] of Object.entries(texts)) {
    await mkdir(dirname(join(folder, file)), { recursive: true })
    await writeFile(join(folder, file), text, { flag: 'wx' })
  }
}

export const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

export const jsonLines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

export const compilers = { '@types/node': '^20.19.0', typescript: '^7.1.2' }

export const compilerOptions = {
  target: 'es2023',
  lib: ['es2023'],
  module: 'nodenext',
  types: ['node'],
  strict: true,
  skipLibCheck: true,
}
