// Translates a tensor's name between transformers and llama.cpp.
import type { Architecture } from './decoder.js'
import { type Layout, unchanged } from './layouts.js'

type Side = 'transformers' | 'gguf'

/** Undefined for a tensor that the architecture does not use. */
export function translate(
  name: string,
  from: Side,
  { root, modules, tiedHead }: Architecture,
): (Record<Side, string> & { layout: Layout }) | undefined {
  const pairs = Object.entries(modules).map(([path, own]) => {
    const [gguf, layout] = typeof own === 'string' ? [own, unchanged] : own
    return { transformers: `${root}.${path}`, gguf, layout }
  })
  if (!tiedHead) pairs.push({ transformers: 'lm_head', gguf: 'output', layout: unchanged })

  const [, module = '', part] = /^(.+)\.(weight|bias)$/.exec(name) ?? []
  const layer = /(?<=\.)\d+(?=\.)/.exec(module)?.[0] ?? '#'
  const pattern = module.replace(`.${layer}.`, '.#.')
  const pair = pairs.find((pair) => pair[from] === pattern || pair[from] === `${root}.${pattern}`)
  const nameOn = (side: Side): string => `${pair![side].replace('#', layer)}.${part}`
  return pair && { transformers: nameOn('transformers'), gguf: nameOn('gguf'), layout: pair.layout }
}
