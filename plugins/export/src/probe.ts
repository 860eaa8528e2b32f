// Fixed exchanges on which two models are compared.
import type { Learner, Sequence, Tokenizer } from '@rlvr/core'

const EXCHANGES = [
  ['What is 17 + 26?', 'Adding them gives 17 + 26 = 43, so the answer is \\boxed{43}.'],
  ['Write a Python function that doubles x.', 'def double(x):\n    return 2 * x\n'],
  ['Où est Tokyo ?\n\n1. Asie', 'Tokyo (東京) is in Japan. 🙂'],
] as const

/** They pass through the template and end in the stop token, so that a lost or changed one shows. */
export const probes = (tokenizer: Tokenizer): Sequence[] =>
  EXCHANGES.map(([content, reply]) => {
    const chat = tokenizer.chat?.([{ role: 'user', content }])
    const promptIds = tokenizer.encode(chat ?? content, { addSpecial: chat === undefined })
    const tokens = [...tokenizer.encode(reply), ...tokenizer.stopIds]
    return { promptIds, tokens, spans: [{ start: 0, end: tokens.length, version: 0 }] }
  })

export const logprobsOf = async (learner: Learner, sequences: Sequence[]): Promise<number[]> =>
  (await learner.score(sequences)).flatMap(({ logprobs }) => logprobs)

/** NaN if either side has one. */
export const largestGap = (a: number[], b: number[]): number =>
  Math.max(...a.map((value, i) => Math.abs(value - b[i]!)))
