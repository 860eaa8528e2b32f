// The prompt in Go's template language, since Ollama does not read a GGUF's Jinja.
import type { PromptFrame } from '@rlvr/core'
import { distinctive } from '@rlvr/inference'

/** The frames of a conversation that has no system message, and of one whose own comes between `system` and `start`. */
export interface Frames {
  plain: PromptFrame
  system: string
  /** Gemma trims every message but this one, and SmolLM3 only the end of this one. */
  systemTrims: { left: boolean; right: boolean }
  afterSystem: PromptFrame
}

/** What the Modelfile's parser drops. Go's tables may be older than Node's, so few characters are taken for safe. */
const UNSAFE = /[^ -~\u00a1-\u00ac\u00ae-\u024f]/gu

/** A Go string on one line, with no quote inside, so no text can end it or the Modelfile's value. */
function quote(text: string): string {
  const escaped = text.replaceAll('\\', '\\\\').replaceAll('"', '\\x22').replaceAll('\n', '\\n')
  return `"${escaped.replace(UNSAFE, (character) => {
    // Half a surrogate pair is no character, and UTF-8 has U+FFFD for it.
    const code = Buffer.from(character).toString().codePointAt(0)!
    return `\\U${code.toString(16).padStart(8, '0')}`
  })}"`
}

/** Ollama gives a template no functions for text, so these go through `$text` byte by byte. */
const onFinding = (words: string, action: string): string[] => {
  const length = Buffer.byteLength(words)
  return [
    '$rest := $text',
    'range len $rest',
    `if and (ge (len $rest) ${length}) (eq (slice $rest 0 ${length}) ${quote(words)})`,
    action,
    'end',
    '$rest = slice $rest 1',
    'end',
  ]
}

const trimming = (at: string, rest: string): string[] => [
  'range len $text',
  '$last := len (slice $text 1)',
  `if eq (index $text ${at}) 9 10 11 12 13 32`,
  `$text = slice $text ${rest}`,
  'end',
  'end',
]
const [TRIM_LEFT, TRIM_RIGHT] = [trimming('0', '1'), trimming('$last', '0 $last')]
const TRIM = [...TRIM_LEFT, ...TRIM_RIGHT]

const DROP_THINKING = [
  ...onFinding('</think>', '$text = slice $rest 8'),
  'if ne $text .Content',
  'range len $text',
  'if eq (index $text 0) 10',
  '$text = slice $text 1',
  'end',
  'end',
  'end',
]

function question({ around }: PromptFrame): string[] {
  if (around.join('') === '') return []
  const sides = ['$before', '$after'].flatMap((side, at) => {
    const words = distinctive(around[at]!)
    return [`${side} := ${quote(around[at]!)}`, ...(words ? onFinding(words, `${side} = ""`) : [])]
  })
  return [...sides, '$text = print $before $text $after']
}

/** A last message of the assistant's is the start of its reply. */
const conversation = (frame: PromptFrame): string[] => [
  quote(frame.start),
  'range $at, $_ := .Messages',
  '$text := .Content',
  '$isLast := eq (len (slice $.Messages $at)) 1',
  'if eq .Role "assistant"',
  ...(frame.dropsThinking ? ['if not $isLast', ...DROP_THINKING, 'end'] : []),
  ...(frame.trims ? TRIM : []),
  '$text',
  'if not $isLast',
  quote(frame.toQuestion),
  'end',
  'else if ne .Role "system"',
  ...question(frame),
  ...(frame.trims ? TRIM : []),
  '$text',
  'if $isLast',
  quote(frame.end),
  'else',
  quote(frame.toReply),
  'end',
  'end',
  'end',
]

export function goTemplate({ plain, system, systemTrims, afterSystem }: Frames): string {
  const actions = [
    'if .System',
    quote(system),
    '$text := .System',
    ...(systemTrims.left ? TRIM_LEFT : []),
    ...(systemTrims.right ? TRIM_RIGHT : []),
    '$text',
    ...conversation(afterSystem),
    'else',
    ...conversation(plain),
    'end',
  ]
  let depth = 0
  const lines = actions.map((action) => {
    if (/^(end|else)/.test(action)) depth--
    const line = `${'  '.repeat(depth)}{{- ${action} }}`
    if (/^(if|else|range)/.test(action)) depth++
    return line
  })
  return lines.join('\n')
}
