// Uploads a finished export: the files that its manifest lists, and nothing else that lies in its folder.
import { readFile, realpath, stat } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { InputError, isInputError, messageOf, shellWord } from '@rlvr/core'
import type { ModelUpload, UploadFile, UploadOptions } from '@rlvr/hub'
import { type ExportManifest, MANIFEST } from '@rlvr/inference'

export interface Pushed {
  url: string
  public: boolean
}

/** An export may be a stranger's, so its list must not lead to any other file. */
async function fileOf(folder: string, path: unknown): Promise<UploadFile> {
  const isPlain = typeof path === 'string' && /^\w[\w.-]*(\/\w[\w.-]*)*$/.test(path)
  const file = isPlain && join(await realpath(folder), path)
  if (!file || (await realpath(file).catch(() => {})) !== file || !(await stat(file)).isFile()) {
    const name = JSON.stringify(path)
    throw new InputError(
      `${join(folder, MANIFEST)} lists ${name}, which is not a regular file of the export. Export it again.`,
    )
  }
  return { path, content: path === 'adapter_config.json' ? await withoutLocalBase(file) : pathToFileURL(file) }
}

async function withoutLocalBase(file: string): Promise<URL | Blob> {
  const config = JSON.parse(await readFile(file, 'utf8'))
  if (!isAbsolute(String(config.base_model_name_or_path))) return pathToFileURL(file)
  return new Blob([`${JSON.stringify({ ...config, base_model_name_or_path: null }, null, 2)}\n`])
}

export async function push(
  folder: string,
  { files }: ExportManifest,
  upload: ModelUpload,
  { isPublic, overwrite, signal }: UploadOptions,
): Promise<Pushed> {
  if (!Array.isArray(files)) throw new InputError(`${join(folder, MANIFEST)} lists no files. Export the run again.`)
  const contents = await Promise.all([...files, MANIFEST].map((path) => fileOf(folder, path)))
  try {
    return { url: upload.url, public: (await upload.send(contents, 'Upload an rlvr export')).isPublic }
  } catch (error) {
    const again = `rlvr export ${shellWord(folder)} --push ${upload.name}${isPublic ? ' --public' : ''}${overwrite ? ' --overwrite' : ''}`
    const problem = signal?.aborted ? 'The upload was stopped.' : messageOf(error)
    throw new (isInputError(error) ? InputError : Error)(`${problem}\nThe export is kept. To push it again: ${again}`)
  }
}
