// Tells the runs that this user made from all others, as Jupyter does notebooks: by a signature with a private key.
import { createHmac, randomBytes, randomUUID } from 'node:crypto'
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import type { RunConfig } from '@rlvr/run'
import { realPath } from './folders.js'

const keyFile = (): string => join(process.env.XDG_STATE_HOME || join(homedir(), '.local/state'), 'rlvr/key')

function makeKey(file: string): void {
  const draft = `${file}.${randomUUID()}`
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(draft, randomBytes(32), { mode: 0o600 })
    // A link never replaces a key that another run has just made.
    linkSync(draft, file)
  } catch {
    // In a read-only home, runs go unsigned.
  }
  if (existsSync(draft)) rmSync(draft)
}

function sealOf({ seal: _, ...config }: RunConfig, run: string): RunConfig['seal'] {
  if (!existsSync(keyFile())) return undefined
  const key = readFileSync(keyFile())
  const sign = (...parts: unknown[]): string => createHmac('sha256', key).update(JSON.stringify(parts)).digest('hex')
  return { config: sign(config), place: sign(config, realPath(run)) }
}

export function sealed(config: RunConfig, run: string): RunConfig {
  if (!existsSync(keyFile())) makeKey(keyFile())
  return { ...config, seal: sealOf(config, run) }
}

/** Whether this user's rlvr wrote the config as it stands, and whether it wrote it here. */
export function readSeal(config: RunConfig, run: string): { isSigned: boolean; isInPlace: boolean } {
  const seal = sealOf(config, run)
  return {
    isSigned: !!seal && seal.config === config.seal?.config,
    isInPlace: !!seal && seal.place === config.seal?.place,
  }
}
