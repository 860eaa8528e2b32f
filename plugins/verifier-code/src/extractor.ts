// The answer format for code: a fenced block.
import type { Extractor } from '@rlvr/core'
import { blocksOf } from './reply.js'

const INSTRUCTION = 'Write the complete solution in one fenced code block.'

/** The answer keeps its fences, because only the verifier knows which block holds what the tests call. */
export const createCodeExtractor = (instruction = INSTRUCTION): Required<Extractor> => ({
  instruction,
  prefill: '',
  blocks: [],
  bounded: true,
  write: (code) => `\`\`\`\n${code}\n\`\`\``,
  extract({ text, lenient }) {
    const answer = text
      .split(/<\/think(?:ing)?>/)
      .at(-1)!
      .replace(/<\|\w{1,30}\|>/g, '')
    if (/<think(?:ing)?>/.test(answer)) return { answer: null, reason: 'unfinished-thinking' }
    if (!answer.trim()) return { answer: null, reason: 'empty' }
    const blocks = blocksOf(answer).filter(({ code }) => code.trim())
    if (lenient || blocks.some(({ closed }) => closed)) return { answer }
    return { answer: null, reason: blocks.length > 0 ? 'unclosed-block' : 'no-code-block' }
  },
})
