// The user's project, as its package.json files describe it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

type Ranges = Record<string, string>

export interface Manifest {
  name?: string
  version?: string
  main?: string
  keywords?: string[]
  dependencies?: Ranges
  devDependencies?: Ranges
  peerDependencies?: Ranges
}

/** Undefined unless `folder` has a package.json that can be read. */
export function manifestIn(folder: string): Manifest | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, 'package.json'))))
  } catch {
    return undefined
  }
}
