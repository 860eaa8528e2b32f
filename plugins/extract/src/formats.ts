interface Format {
  instruction: string
  write(answer: string): string
}

/** The fence is longer than any that the answer holds. */
function fenced(answer: string): string {
  const longest = (answer.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${answer}\n${fence}`
}

export const formats = {
  boxed: {
    instruction: 'Put your final answer in \\boxed{}.',
    write: (answer) => `\\boxed{${answer}}`,
  },
  tags: {
    instruction: 'Put your final answer inside <answer></answer> tags.',
    write: (answer) => `<answer>${answer}</answer>`,
  },
  hashes: {
    instruction: 'End with a line that has "####" and then your final answer.',
    write: (answer) => `#### ${answer}`,
  },
  line: {
    instruction: 'End with a line that has "Answer:" and then your final answer.',
    write: (answer) => `Answer: ${answer}`,
  },
  number: {
    instruction: 'End with your final answer as a number.',
    write: (answer) => answer,
  },
  whole: {
    instruction: 'Write only the answer.',
    write: (answer) => answer,
  },
  json: {
    instruction: 'Write only the answer, as JSON.',
    write: (answer) => answer,
  },
  block: {
    instruction: 'Put your final answer in one fenced code block.',
    write: fenced,
  },
} satisfies Record<string, Format>

export type FormatName = keyof typeof formats

export const formatNames = Object.keys(formats) as FormatName[]

/** What the option `think` makes of the `tags` format. */
export const thinking = {
  instruction: 'Reason between <think> and </think>, then put your final answer between <answer> and </answer>.',
  prefill: '<think>',
  blocks: ['think', 'answer'],
}
