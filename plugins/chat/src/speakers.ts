// Puts one question to the trained model and perhaps its base, and shows what each says as it says it.
import { PassThrough, pipeline } from 'node:stream'
import { type Host, printable } from '@rlvr/core'
import type { Chunk, GenerateOptions, Generation, Input, LoadedModel } from '@rlvr/inference'

type Label = 'trained' | 'base'

/** Replies that are being drawn, whether or not anyone reads them yet. */
export type Replies = Map<Label, AsyncIterable<Chunk>>

const write = (text: string): boolean => process.stdout.write(printable(text))

export class Speakers {
  private readonly models = new Map<Label, LoadedModel>()

  constructor(
    readonly host: Host,
    readonly isJson: boolean,
    private readonly options: GenerateOptions,
  ) {}

  get hasPrompt(): boolean {
    return this.models.get('trained')?.usage.prompt !== undefined
  }

  add(label: Label, model: LoadedModel): void {
    this.models.set(label, model)
  }

  ask(input: Input, signal = this.host.signal): Replies {
    const start = (model: LoadedModel): AsyncIterable<Chunk> => {
      const held = new PassThrough({ objectMode: true, highWaterMark: model.contextLength })
      // A failure surfaces where the reply is read.
      return pipeline(model.stream(input, { ...this.options, signal }), held, () => {})
    }
    return new Map([...this.models].map(([label, model]) => [label, start(model)]))
  }

  /** Gives the trained model's generation. `withAnswer` adds the answer, where that is not the whole text. */
  async show(replies: Replies, withAnswer = false): Promise<Generation> {
    const results: Generation[] = []
    for (const [label, chunks] of replies) {
      const heading = replies.size > 1 ? `${label}:`.padEnd(9) : ''
      results.push(await this.stream(chunks, heading, withAnswer))
    }
    const [trained, base] = results.map(({ text, answer }) => ({ text, answer }))
    this.host.print({ ...trained, base }, '')
    return results[0]!
  }

  async close(): Promise<void> {
    for (const model of this.models.values()) await model.close()
  }

  private async stream(chunks: AsyncIterable<Chunk>, heading: string, withAnswer: boolean): Promise<Generation> {
    const indent = ' '.repeat(heading.length)
    const put = (text: string): unknown => this.isJson || write(text)
    let last: Chunk | undefined
    try {
      for await (const chunk of chunks) {
        put((last ? '' : heading) + chunk.delta.replaceAll('\n', `\n${indent}`))
        last = chunk
      }
    } finally {
      if (last) put('\n')
    }
    const { text, answer, stop } = last as Generation
    const notes = [
      answer !== null && answer !== text.trim() && `→ ${answer}`,
      stop === 'length' && '(truncated: raise --max-tokens)',
    ]
    if (withAnswer) for (const note of notes) if (note) put(`${indent}${note}\n`)
    return last as Generation
  }
}
