// Turns a stream of tokens into text that is safe to show: whole characters, and nothing of a hidden stop string.
import type { DrawnToken, StopReason, Tokenizer } from '@rlvr/core'

export interface Piece {
  /** What is new. It may be empty, or lag behind `token`. */
  text: string
  token: DrawnToken
  /** On the last piece. */
  stop?: StopReason | undefined
}

export interface Stops {
  /** They end the text and stay in it, as `</answer>` does. */
  kept: readonly string[]
  /** They end the text before them. */
  hidden: readonly string[]
}

/** Some decoders drop a space at the start of a text, so a token is decoded after this many of those before it. */
const CONTEXT = 4

/** Where `text` ends in the start of a stop string, which the next token may complete. */
function undecidedFrom(text: string, stops: readonly string[]): number {
  const longest = Math.max(0, ...stops.map(({ length }) => length))
  let at = Math.max(0, text.length - longest)
  while (at < text.length && !stops.some((stop) => stop.startsWith(text.slice(at)))) at++
  return at
}

function endOf(text: string, { kept, hidden }: Stops): number {
  const found = (stop: string, more: number): number => (text.includes(stop) ? text.indexOf(stop) + more : Infinity)
  return Math.min(...hidden.map((stop) => found(stop, 0)), ...kept.map((stop) => found(stop, stop.length)))
}

export async function* piecesOf(
  tokens: AsyncIterable<DrawnToken> | Iterable<DrawnToken>,
  tokenizer: Tokenizer,
  stops: Stops,
): AsyncGenerator<Piece> {
  const ids: number[] = []
  let [decoded, text, shown] = [0, '', 0]
  for await (const token of tokens) {
    if (token.stop !== 'end') ids.push(token.id)
    const from = Math.max(0, decoded - CONTEXT)
    const fresh = tokenizer.decode(ids.slice(from)).slice(tokenizer.decode(ids.slice(from, decoded)).length)
    // A character may lie across several tokens.
    if (token.stop || !fresh.endsWith('\uFFFD')) [decoded, text] = [ids.length, text + fresh]
    const end = endOf(text, stops)
    const stop = end < Infinity ? 'stop' : token.stop
    const ready = stop ? Math.min(end, text.length) : undecidedFrom(text, stops.hidden)
    yield { text: text.slice(shown, ready), token, stop }
    if (stop) return
    shown = ready
  }
}
