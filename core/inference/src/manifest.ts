// rlvr.json, by which an export keeps what its run knew about using the model.
import { join } from 'node:path'
import { InputError } from '@rlvr/core'
import { areUsages, readRunFile, type Usage, writeRunFile } from '@rlvr/run'

export const MANIFEST = 'rlvr.json'

export interface ExportManifest {
  kind: 'peft' | 'merged' | 'gguf' | 'onnx'
  /** The model that training began from, if that is on the Hub. */
  base?: { name: string; revision?: string | undefined } | undefined
  /** The day that the chat template took for today. */
  date?: string | undefined
  usages: Usage[]
  /** The export's other files, which are all that is pushed. */
  files?: string[]
}

export function readManifest(folder: string): ExportManifest | undefined {
  const path = join(folder, MANIFEST)
  const manifest = readRunFile<ExportManifest>(path)
  if (!manifest || areUsages(manifest.usages)) return manifest
  throw new InputError(`${path} is damaged: its "usages" are not as rlvr writes them. Export the run again.`)
}

export const writeManifest = (folder: string, manifest: ExportManifest): Promise<void> =>
  writeRunFile(join(folder, MANIFEST), manifest)
