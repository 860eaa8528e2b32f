import { definePlugin, type Extractor } from '@rlvr/core'
import { extractAnswer } from './extract.js'
import { type FormatName, formatNames, formats, thinking } from './formats.js'

export { type ExtractOptions, extractAnswer } from './extract.js'
export type { FormatName } from './formats.js'

export interface ExtractorOptions {
  format?: FormatName
  instruction?: string | Partial<Record<FormatName, string>>
  think?: boolean
}

/** An extractor that needs no kernel. */
export function createExtractor({ format = 'boxed', instruction, think }: ExtractorOptions = {}): Required<Extractor> {
  const own = { prefill: '', blocks: [], ...formats[format], ...(think && format === 'tags' && thinking) }
  return {
    ...own,
    instruction: (typeof instruction === 'string' ? instruction : instruction?.[format]) ?? own.instruction,
    bounded: true,
    extract: ({ text, lenient, kind, cutOff }) => extractAnswer(text, { format, lenient, kind, cutOff }),
  }
}

export default definePlugin({
  name: '@rlvr/plugin-extract',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      format: {
        enum: formatNames,
        default: 'boxed',
        description: 'The answer format that the prompt asks for and strict grading requires.',
      },
      instruction: {
        type: ['string', 'object'],
        additionalProperties: { type: 'string' },
        description:
          "Replaces the prompt's instruction that asks for the format. An empty string adds none. A map from format to text applies only to the formats that it names.",
      },
      think: {
        type: 'boolean',
        description:
          'For the tags format: a <think> block comes first, in the instruction, the prefill and the format rubric.',
      },
    },
    additionalProperties: false,
  },
  check({ instruction = '' }) {
    const names = typeof instruction === 'string' ? [] : Object.keys(instruction)
    const stray = names.find((name) => !Object.hasOwn(formats, name))
    if (!stray) return undefined
    return `option "instruction" names "${stray}", which is not a format. Give a text, or name one of: ${formatNames.join(', ')}.`
  },
  provides: ['extractor'],
  setup: (ctx, options) => ctx.provide('extractor', createExtractor(options)),
})
