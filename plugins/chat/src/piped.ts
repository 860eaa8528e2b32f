// Answers many questions, each as a task of its own. They are batched, and come out in order.
import { addAbortSignal, type Readable } from 'node:stream'
import { codeOf, type Host, messageOf } from '@rlvr/core'
import { toUtf8 } from '@rlvr/text'
import { pMapIterable } from 'p-map'
import type { Speakers } from './speakers.js'

const IN_FLIGHT = 32

interface Question {
  question: string
  line?: number
}

/** Lines are trimmed, as a table's cells are, and blank ones are left out. */
export async function* linesOf(input: Readable, { signal }: Host): AsyncGenerator<Question> {
  let [rest, line] = ['', 0]
  const numbered = (lines: string[]): Question[] =>
    lines.map((text) => ({ question: text.trim(), line: ++line })).filter(({ question }) => question)
  for await (const { bytes } of toUtf8(addAbortSignal(signal, input), { label: 'The input' })) {
    const lines = (rest + bytes.toString()).split(/\r\n?|\n/)
    rest = lines.pop()!
    yield* numbered(lines)
  }
  yield* numbered([rest])
}

/** Gives the exit code. A question that is too long gets an empty result, so that the others keep their places. */
export async function answerAll(speakers: Speakers, questions: AsyncIterable<Question> | Question[]): Promise<number> {
  const { host } = speakers
  const warn = (text: string): void => host.reporter.message({ level: 'warn', from: 'chat', text })
  const start = ({ question, line }: Question) => ({ line, replies: speakers.ask(question) })
  const counts = { refused: 0, cutOff: 0 }
  for await (const { line, replies } of pMapIterable(questions, start, { concurrency: IN_FLIGHT })) {
    try {
      if ((await speakers.show(replies)).stop === 'length') counts.cutOff++
    } catch (error) {
      if (line === undefined || codeOf(error) !== 'context-length') throw error
      counts.refused++
      warn(`Line ${line} has no answer. ${messageOf(error)}`)
      if (speakers.isJson) host.print({ text: '', answer: null, error: messageOf(error) }, '')
      else process.stdout.write('\n')
    }
  }
  if (counts.cutOff > 0)
    warn(`The length cap truncated ${counts.cutOff} of the completions. Raise --max-tokens to allow longer ones.`)
  return counts.refused > 0 ? 2 : 0
}
