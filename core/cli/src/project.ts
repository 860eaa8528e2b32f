// The user's project, as its package.json files describe it.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

type Ranges = Record<string, string>

export interface Manifest {
  name?: string
  main?: string
  keywords?: string[]
  dependencies?: Ranges
  devDependencies?: Ranges
  peerDependencies?: Ranges
}

/** `folder` and those above it, nearest first. */
export const foldersUp = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))]

/** Undefined unless `folder` has a package.json that can be read. */
export function manifestIn(folder: string): Manifest | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, 'package.json'))))
  } catch {
    return undefined
  }
}
