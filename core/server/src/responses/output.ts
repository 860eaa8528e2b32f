// Builds a response's items from a reply's events, and announces each step as the API's stream does.
import type { Logprob, ReplyEvent } from '../backend.js'
import { newId } from '../exchange.js'

export type Emit = (type: string, fields: object) => void
type Event<Type> = Extract<ReplyEvent, { type: Type }>

const emptyPart = () => ({ type: 'output_text', text: '', annotations: [], logprobs: [] as Logprob[] })

export class Output {
  /** The items that are done. */
  readonly items: { id: string }[] = []
  private open: { id: string; part: ReturnType<typeof emptyPart> } | undefined

  constructor(private readonly emit: Emit) {}

  addText({ text, logprobs = [] }: Event<'text'>): void {
    const { id, part } = this.open ?? this.openMessage()
    part.text += text
    part.logprobs.push(...logprobs)
    this.about(id, 'output_text.delta', { content_index: 0, delta: text, logprobs })
  }

  addCall({ name, arguments: text }: Event<'call'>): void {
    this.closeMessage('completed')
    const item = { id: newId('fc_'), type: 'function_call', call_id: newId('call_'), name }
    this.begin({ ...item, arguments: '' })
    this.about(item.id, 'function_call_arguments.delta', { delta: text })
    this.about(item.id, 'function_call_arguments.done', { name, arguments: text })
    this.finish({ ...item, arguments: text, status: 'completed' })
  }

  /** A reply with nothing in it is an empty message. */
  end(status: string): void {
    if (!this.open && this.items.length === 0) this.openMessage()
    this.closeMessage(status)
  }

  private openMessage(): NonNullable<Output['open']> {
    const [id, part] = [newId('msg_'), emptyPart()]
    this.begin({ id, type: 'message', role: 'assistant', content: [] })
    this.about(id, 'content_part.added', { content_index: 0, part })
    this.open = { id, part }
    return this.open
  }

  private closeMessage(status: string): void {
    if (!this.open) return
    const { id, part } = this.open
    this.open = undefined
    this.about(id, 'output_text.done', { content_index: 0, text: part.text, logprobs: part.logprobs })
    this.about(id, 'content_part.done', { content_index: 0, part })
    this.finish({ id, type: 'message', role: 'assistant', content: [part], status })
  }

  private begin(item: object): void {
    this.emit('response.output_item.added', {
      output_index: this.items.length,
      item: { ...item, status: 'in_progress' },
    })
  }

  private about(id: string, type: string, fields: object): void {
    this.emit(`response.${type}`, { item_id: id, output_index: this.items.length, ...fields })
  }

  private finish<Item extends { id: string }>(item: Item): void {
    this.emit('response.output_item.done', { output_index: this.items.length, item })
    this.items.push(item)
  }
}
