// Writes the tokens around an episode's turns. Each observation is encoded alone, so sampled ids are never re-encoded.
import {
  type Action,
  type Attempt,
  codeOf,
  type DialogueOptions,
  InputError,
  type Message,
  type Observation,
  type Tokenizer,
} from '@rlvr/contracts'

export interface Dialogue {
  /** `prefill` starts the reply, after any last message of the assistant's. */
  open(messages: readonly Message[], prefill?: string): Pick<Attempt, 'promptIds' | 'conversation' | 'prefill' | 'stop'>
  /** The text that `open` encodes, and the end of it that starts the reply. */
  write(messages: readonly Message[], prefill?: string): { text: string; prefill: string }
  /** Closes the turn of `action`, adds a message for each content, and opens the next turn. */
  observe(action: Action, content: string | readonly string[], role?: string): Observation
  /** The same for messages of any roles. `prefill` starts the next turn. */
  follow(action: Action, messages: readonly Message[], prefill?: string): Observation
  /** The tokens of a turn that says `text`, for an expert. */
  say(text: string): number[]
}

/** Stands for text in a rendered template. */
const SLOT = 'RLVR0SLOT0'
/** Stands for the conversation so far. */
const EARLIER = [
  { role: 'user', content: '?' },
  { role: 'assistant', content: SLOT },
]

/** Some templates open the thinking tag. Rewards must see it, and it must not come twice. */
const prefillOf = (rendered: string): string => /<think>\s*$/.exec(rendered.slice(-32))?.[0] ?? ''

/** Others switch thinking off with a whole block, or with its closing tag alone. Gemma 4 has marks of its own. */
const CLOSED_THINKING = /(?:(?:<think>.*)?<\/think>|<\|channel>thought\s*<channel\|>)\s*$/s

export function createDialogue(tokenizer: Tokenizer, options: DialogueOptions = {}): Dialogue {
  const { chat = !!tokenizer.chat, variables, labels = { user: 'User:', assistant: 'Assistant:' } } = options
  if (chat && !tokenizer.chat) throw new InputError('The model has no chat template. Remove the option "chat".')
  const handOver = chat || !labels.user ? [] : [`\n${labels.user}`]
  const gap = chat || !labels.assistant ? '' : ' '
  const stop = [...(options.stop ?? []), ...handOver]
  const special = new Set([...tokenizer.stopIds, ...(tokenizer.specialIds ?? [])])
  const isPlain = (text: string): boolean => !tokenizer.encode(text).some((id) => special.has(id))

  /** Text that spells a special token is cut in two until no piece does. */
  function encodePlain(text: string): number[] {
    if (isPlain(text)) return tokenizer.encode(text)
    const characters = [...text]
    const half = characters.length >> 1
    return half === 0
      ? []
      : [characters.slice(0, half), characters.slice(half)].flatMap((part) => encodePlain(part.join('')))
  }

  function render(messages: readonly Message[], more?: typeof variables): string {
    if (chat) return tokenizer.chat!(messages, { variables: { ...variables, ...more } })
    const lines = messages.map(({ role, content }) => {
      // Among labelled lines, a blank one sets the system's text apart.
      if (role === 'system') return labels.user ? `${content}\n` : content
      const label = role === 'assistant' ? labels.assistant : labels.user
      return label ? `${label} ${content}` : content
    })
    return [...lines, labels.assistant].join('\n')
  }

  /** Some templates refuse a system message. Its text then starts the user's. */
  function renderOpening(messages: readonly Message[], more?: typeof variables): string {
    try {
      return render(messages, more)
    } catch (error) {
      const [first, second, ...rest] = messages
      if (first?.role !== 'system' || second?.role !== 'user' || codeOf(error) === 'runaway-template') throw error
      return render([{ ...second, content: `${first.content}\n\n${second.content}` }, ...rest], more)
    }
  }

  /** The opening for a reply that starts to think, so without a think block that the template has closed. */
  function renderThinking(messages: readonly Message[]): string {
    const usual = renderOpening(messages)
    if (!CLOSED_THINKING.test(usual.slice(-64))) return usual
    const thinking = { enable_thinking: true }
    const text = renderOpening(messages, thinking)
    if (!CLOSED_THINKING.test(text.slice(-64))) return text
    // The template has no such switch. Only what it writes after the messages is cut, since they may hold tags too.
    const marked = messages.map((message) => ({ ...message, content: message.content + SLOT }))
    const [closed] = CLOSED_THINKING.exec(renderOpening(marked, thinking).split(SLOT).at(-1)!) ?? []
    return closed && text.endsWith(closed) ? text.slice(0, -closed.length) : text
  }

  /** What the template writes after a turn, less the part that the policy has written itself. */
  function following({ text, stop }: Action, messages: readonly Message[], prefill: string): string {
    const rendered = write([...EARLIER, ...messages], prefill).text
    if (!rendered.includes(SLOT))
      throw new InputError('The chat template drops earlier turns. Set the option "chat" to false.')
    const rest = rendered.slice(rendered.indexOf(SLOT) + SLOT.length)
    const written = chat
      ? stop === 'end' &&
        tokenizer.stopIds.map((id) => tokenizer.decode([id])).find((end) => rest.trimStart().startsWith(end))
      : [...handOver, '\n'].find((end) => text.endsWith(end))
    return written ? rest.slice(rest.indexOf(written) + written.length) : rest
  }

  function write(messages: readonly Message[], prefill = ''): { text: string; prefill: string } {
    const last = messages.at(-1)
    const hasBegun = messages.length > 1 && last?.role === 'assistant'
    const begun = (hasBegun ? last.content : '') + prefill
    const tagAt = begun.indexOf('<think>')
    const rendered = (tagAt < 0 ? renderOpening : renderThinking)(hasBegun ? messages.slice(0, -1) : messages)
    // Of two opening tags, the template's stays, unless the reply has words before its own.
    const text = tagAt > 0 ? rendered.slice(0, rendered.length - prefillOf(rendered).length) : rendered
    const opened = prefillOf(text)
    const added = opened ? begun.replace(/^<think>\s*/, '') : begun
    return { text: text + (added && gap + added), prefill: opened + added }
  }

  function follow(action: Action, messages: readonly Message[], prefill = ''): Observation {
    const contents = messages.map(({ content }) => content)
    const slots = messages.map((message) => ({ ...message, content: SLOT }))
    const ids = contents.every(isPlain)
      ? tokenizer.encode(following(action, messages, prefill))
      : following(action, slots, prefill)
          .split(SLOT)
          .flatMap((piece, at) => [...tokenizer.encode(piece), ...encodePlain(contents[at] ?? '')])
    return { ids, text: contents.join('\n'), prefill: write([...EARLIER, ...messages], prefill).prefill }
  }

  return {
    write,
    follow,
    open(messages, prefill = '') {
      const written = write(messages, prefill)
      // A template writes any start token itself.
      const promptIds = tokenizer.encode(written.text, { addSpecial: !chat })
      const conversation = { messages, prefill, chat, variables, labels: options.labels, stop: options.stop }
      return { promptIds, conversation, prefill: written.prefill, stop }
    },
    observe(action, content, role = 'user') {
      const messages = [content].flat().map((one) => ({ role, content: one }))
      return follow(action, messages)
    },
    say(text) {
      const ids = tokenizer.encode(gap + text)
      return stop.some((end) => text.endsWith(end)) ? ids : [...ids, tokenizer.stopIds[0]!]
    },
  }
}
