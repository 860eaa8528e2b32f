// The check's figures in words, the same in the terminal and in the model card.
import { percent } from '@rlvr/run'
import type { Agreement } from './agreement.js'
import type { ConvertedCheck, ExactCheck } from './job.js'

export function sizeOf(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3))
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB'][power]}`
}

export const exactLines = ({ tokens, error, effect }: ExactCheck, engine: string): string[] => [
  `Loaded again with ${engine}, its logprobs on ${tokens} tokens differ by at most ${error.toPrecision(2)}.`,
  ...(effect === undefined ? [] : [`The adapter moves them from the base model's by up to ${effect.toPrecision(2)}.`]),
]

const figuresOf = ({ questions, equal, changed, gap, kept }: Agreement): string[] => [
  `${equal} of ${questions}`,
  String(changed),
  gap.toPrecision(2),
  percent(kept),
]

export const agreementRows = ({ files, control }: ConvertedCheck, engine: string): string[][] => [
  ['File', 'Precision', 'Size', 'Run by', 'Equal', 'Changed', 'Gap', 'Training kept'],
  ...files.map((file) => [
    file.path,
    file.precision,
    sizeOf(file.bytes),
    file.runtime ?? `${engine}, read back`,
    ...figuresOf(file),
  ]),
  ...(control ? [['The base model', '', '', engine, ...figuresOf(control)]] : []),
]
