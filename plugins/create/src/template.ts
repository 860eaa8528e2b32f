// What the templates share.

/** The text of each file, for a package of that name with these dependencies on rlvr's tarballs. */
export type Template = (name: string, vendored: Record<string, string>) => Record<string, string>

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
