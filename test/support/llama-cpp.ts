// Any model as a GGUF, so that llama.cpp can be compared with the embedded engine.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { createExporter } from '@rlvr/plugin-export-gguf'
import { openModel } from '@rlvr/plugin-model-hf'

/** Gives the file's path. */
export async function writeGguf(name: string, out: string, precision = 'f32'): Promise<string> {
  const [model, folder] = [await openModel(name), join(out, 'source')]
  await model.writeCompanions(folder)
  const [file] = await createExporter().write({ folder, model, name: 'model', stop: [] }, out, [precision])
  await rm(folder, { recursive: true })
  return join(out, file!.path)
}
