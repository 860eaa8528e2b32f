// The authors' kit offers the settings, so every command loads this file. The rest loads on first use.
import type { HubOptions } from './client.js'
import type { DatasetRepo } from './dataset.js'
import type { ModelOptions, ModelRepo } from './model.js'
import { readHubSettings } from './settings.js'
import type { ModelUpload, UploadFile, UploadOptions } from './upload.js'

export { isWaitingForHub, offTheClock, workingSeconds } from './clock.js'
export type { DatasetCommit, DatasetFile } from './dataset.js'
export { expandHome, type HubSettings, readHubSettings } from './settings.js'
export type { DatasetRepo, ModelOptions, ModelRepo, ModelUpload, UploadFile, UploadOptions }

/** Undefined if `name` does not have the form of a model's name. */
export async function openModelRepo(name: string, options: ModelOptions = {}): Promise<ModelRepo | undefined> {
  const { ModelRepo } = await import('./model.js')
  return ModelRepo.open(name, await readHubSettings('model'), options)
}

export async function openDatasetRepo(name: string, options: HubOptions = {}): Promise<DatasetRepo> {
  const { DatasetRepo } = await import('./dataset.js')
  return new DatasetRepo(name, await readHubSettings('dataset'), options)
}

/** Refuses at once what would stop the upload later: the name, the token, or what the repository is and holds. */
export async function openModelUpload(name: string, options: UploadOptions = {}): Promise<ModelUpload> {
  const { ModelUpload } = await import('./upload.js')
  return ModelUpload.open(name, await readHubSettings('model'), options)
}
