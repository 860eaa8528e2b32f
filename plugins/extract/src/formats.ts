import { readBoxed } from './boxes.js'
import { type Found, none, some } from './found.js'

export interface Format {
  instruction: string
  write(answer: string): string
  read(text: string): Found
}

function readTags(text: string): Found {
  const open = text.lastIndexOf('<answer>')
  if (open < 0) return undefined
  const close = text.indexOf('</answer>', open)
  return close < 0 ? none('unclosed-tag') : some(text.slice(open + '<answer>'.length, close))
}

function readHashes(text: string): Found {
  const at = text.lastIndexOf('####')
  return at < 0 ? undefined : some(text.slice(at + 4).split('\n', 1)[0]!)
}

function readLine(text: string): Found {
  const line = text.trimEnd().split('\n').at(-1)!
  const marker = [...line.matchAll(/\banswer(?: is\b:?|:)/gi)].at(-1)
  return marker && some(line.slice(marker.index + marker[0].length).replace(/\.$/, ''))
}

function readNumber(text: string): Found {
  const last = text.match(/(?:(?<![\w)])-)?\d+(?:,\d{3})*(?:\.\d+)?(?:\/\d+)?/g)?.at(-1)
  return last === undefined ? undefined : some(last)
}

export const formats = {
  boxed: {
    instruction: 'Put your final answer in \\boxed{}.',
    write: (answer) => `\\boxed{${answer}}`,
    read: readBoxed,
  },
  tags: {
    instruction: 'Put your final answer between <answer> and </answer>.',
    write: (answer) => `<answer>${answer}</answer>`,
    read: readTags,
  },
  hashes: {
    instruction: 'End with a line that has "####" and then your final answer.',
    write: (answer) => `#### ${answer}`,
    read: readHashes,
  },
  line: {
    instruction: 'End with a line that has "Answer:" and then your final answer.',
    write: (answer) => `Answer: ${answer}`,
    read: readLine,
  },
  number: {
    instruction: 'End with your final answer as a number.',
    write: (answer) => answer,
    read: readNumber,
  },
} satisfies Record<string, Format>

export type FormatName = keyof typeof formats
