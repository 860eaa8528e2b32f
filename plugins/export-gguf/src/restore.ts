// Reads a GGUF export back as a model in transformers' format. The files are a stranger's, so nothing is taken on trust.
import { join, resolve } from 'node:path'
import { gguf } from '@huggingface/gguf'
import { messageOf } from '@rlvr/core'
import { type LazyTensor, readBytes, sizeOf, writeTensors } from '@rlvr/safetensors'
import { COMPANIONS, damaged, GGUF, readCompanions, sizeOfFile, writeCompanions } from './companions.js'
import { architectureOf } from './families.js'
import { translate } from './names.js'
import { bytesOf, PRECISIONS } from './precisions.js'

export async function restore(folder: string, into: string): Promise<void> {
  // An absolute path is never taken for a URL.
  const file = resolve(folder, GGUF)
  const size = await sizeOfFile(file)
  const companions = await readCompanions(join(folder, COMPANIONS))
  const architecture = architectureOf(companions['config.json'])
  const { tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true }).catch((error: unknown) =>
    Promise.reject(damaged(file, messageOf(error))),
  )

  const tensors: Record<string, LazyTensor> = {}
  let end = 0
  for (const { name, dtype, ...info } of tensorInfos.toSorted((a, b) => Number(a.offset - b.offset))) {
    if (Object.hasOwn(architecture.tensors ?? {}, name)) continue
    const own = translate(name, 'gguf', architecture)
    if (!own || info.shape.length > 2)
      throw damaged(file, `a ${architecture.name} model has no such tensor as "${name}"`)
    const [shape, start] = [info.shape.map(Number).reverse(), Number(tensorDataOffset + info.offset)]
    const precision = Object.values(PRECISIONS).find(({ tensorType }) => tensorType === dtype)
    if (!precision || shape.at(-1)! % precision.block !== 0)
      throw damaged(file, `"${name}" is stored in none of ${Object.keys(PRECISIONS).join(', ')}`)
    // Tensors that shared their bytes could fill a disk from a small file.
    if (start < end || sizeOf(shape) === 0) throw damaged(file, `"${name}" has no bytes of its own`)
    const bytes = bytesOf(sizeOf(shape), precision)
    end = start + bytes
    if (end > size) throw damaged(file, `it is truncated at ${size} bytes, and "${name}" ends at ${end}`)
    const data = async () => own.layout.fromGguf({ shape, data: precision.decode(await readBytes(file, start, bytes)) })
    tensors[own.transformers] = { shape: own.layout.shape(shape), data }
  }
  await writeTensors(join(into, 'model.safetensors'), tensors)
  await writeCompanions(into, companions)
}
