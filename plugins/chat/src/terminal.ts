// A conversation at the keyboard.
import { createInterface } from 'node:readline'
import { codeOf, type Message, messageOf } from '@rlvr/core'
import type { Speakers } from './speakers.js'

/** Gives the conversation with the reply. The oldest exchanges go as the context fills. */
async function exchange(speakers: Speakers, messages: Message[], signal: AbortSignal): Promise<Message[]> {
  try {
    const { text } = await speakers.show(speakers.ask(messages, signal), true)
    return [...messages, { role: 'assistant', content: text }]
  } catch (error) {
    if (codeOf(error) !== 'context-length' || messages.length === 1) throw error
    return exchange(speakers, messages.slice(2), signal)
  }
}

export async function converse(speakers: Speakers, name: string, keepsHistory: boolean): Promise<void> {
  const { reporter, signal } = speakers.host
  const say = (text: string, level: 'info' | 'warn' = 'info'): void => reporter.message({ level, from: 'chat', text })
  const memory = keepsHistory
    ? 'It sees the earlier turns, until you type /new.'
    : 'Each message is a separate task, with the training prompt.'
  say(`Talking to ${name}. ${memory}\nEnd a line with \\ to add another. Ctrl-C stops a completion, and Ctrl-D exits.`)

  const lines = createInterface({ input: process.stdin, output: process.stderr, signal })
  let replying: AbortController | undefined
  let isOpen = true
  lines.on('SIGINT', () => (replying ? replying.abort() : lines.close()))
  lines.on('close', () => (isOpen = false))
  function prompt(mark: string): void {
    lines.setPrompt(mark)
    if (isOpen) lines.prompt()
  }

  let history: Message[] = []
  async function answer(content: string): Promise<void> {
    const own = new AbortController()
    replying = own
    try {
      const all = await exchange(
        speakers,
        [...history, { role: 'user', content }],
        AbortSignal.any([signal, own.signal]),
      )
      if (keepsHistory) history = all
    } catch (error) {
      if (codeOf(error) === 'context-length') say(messageOf(error), 'warn')
      else if (!own.signal.aborted) throw error
    }
    replying = undefined
  }

  let typed = ''
  try {
    prompt('\n> ')
    for await (const line of lines) {
      typed += line.replace(/\\$/, '\n')
      if (line.endsWith('\\')) {
        prompt('. ')
        continue
      }
      if (typed.trim() === '/new') history = []
      else if (typed.trim()) await answer(typed.trim())
      typed = ''
      prompt('\n> ')
    }
    say('')
  } finally {
    lines.close()
  }
}
