export interface Format {
  instruction: string
  write(answer: string): string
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
} satisfies Record<string, Format>

export type FormatName = keyof typeof formats
