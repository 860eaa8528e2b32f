import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Reply } from '../../src/protocol.js'
import { mean } from '../figures.js'
import { counted, number, percent, signed, visible } from '../format.js'
import { Text } from './text.js'

export const MODES = { math: 'Rendered', plain: 'Plain', logprob: 'Logprob', entropy: 'Entropy' }
export type Mode = keyof typeof MODES

/** The entropy, in nats, that gets the full shade. */
export const FULL_ENTROPY = 4
const TONES: Record<string, string> = { accepted: 'good', rejected: 'critical', unscorable: 'warning' }

function Tokens({ reply, mode }: { reply: Reply; mode: Mode }) {
  const { pieces, spans, logprobs, entropies, advantage } = reply
  if (!pieces || logprobs.length === 0) {
    return (
      <span class="given">
        {pieces ? 'A demonstration has no logprobs.' : 'This reply was stored without its tokens.'}
      </span>
    )
  }
  let written = 0
  const tokens = pieces.map((piece, at) => {
    // What the environment wrote has no figures of its own.
    if (!spans.some(({ start, end }) => at >= start && at < end)) {
      return (
        <span key={at} class="given">
          {visible(piece)}
        </span>
      )
    }
    const place = written++
    const [logprob = 0, entropy = 0] = [logprobs[place], entropies[place]]
    const shade = mode === 'logprob' ? 1 - Math.exp(logprob) : Math.sqrt(Math.min(1, entropy / FULL_ENTROPY))
    const own = Array.isArray(advantage) ? `, advantage ${signed(advantage[place])}` : ''
    const title = `logprob ${number(logprob)} (${percent(Math.exp(logprob))}), entropy ${number(entropy)}${own}`
    return (
      <span key={at} class="token" style={{ '--shade': shade.toFixed(2) }} title={title}>
        {visible(piece).replaceAll('\n', '↵\n')}
      </span>
    )
  })
  return (
    <>
      <span class="given">{visible(reply.prefill ?? '')}</span>
      {tokens}
    </>
  )
}

function Body({ reply, mode, needle }: { reply: Reply; mode: Mode; needle: string | undefined }) {
  if (mode === 'logprob' || mode === 'entropy') return <Tokens reply={reply} mode={mode} />
  const math = mode === 'math'
  const { text, result, spans, turns = [{ text }] } = reply
  if (!reply.turns && (result ?? text) === text)
    return text ? <Text text={text} math={math} needle={needle} /> : <span class="given">Empty</span>
  const sequences = spans.map(({ sequence = 0 }) => sequence)
  const placeOf = (turn: number): string => (sequences.some(Boolean) ? `, sequence ${sequences[turn]! + 1}` : '')
  const startsSequence = (turn: number): boolean => sequences.indexOf(sequences[turn]!) === turn
  return (
    <>
      {turns.map(({ text, observation }, at) => (
        <div key={at} class="turn">
          <span class="speaker">{`Turn ${at + 1}${placeOf(at)}`}</span>
          <Text text={text} math={math} needle={needle} />
          {observation !== undefined && (
            <div class="observation">
              <span class="speaker">{startsSequence(at + 1) ? 'New prompt' : 'Environment'}</span>
              <Text text={observation} math={false} needle={needle} />
            </div>
          )}
        </div>
      ))}
      {result !== undefined && (
        <div class="turn">
          <span class="speaker">Result</span>
          <Text text={result} math={math} needle={needle} />
        </div>
      )}
    </>
  )
}

export const Details = ({ label, value }: { label: string; value: object | undefined }) =>
  value && Object.keys(value).length > 0 ? (
    <details>
      <summary class="hint">{label}</summary>
      <pre>{visible(JSON.stringify(value, null, 2))}</pre>
    </details>
  ) : null

interface ReplyProps {
  reply: Reply
  mode: Mode
  needle: string | undefined
  /** `chosen`: the address names it. `aside`: it does not match the filters. */
  emphasis: 'chosen' | 'aside' | ''
  href: string
}

export function ReplyCard({ reply, mode, needle, emphasis, href }: ReplyProps) {
  const { index, verdict, reward, advantage, answer, spans, stop } = reply
  const card = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    if (emphasis === 'chosen') card.current?.scrollIntoView({ block: 'nearest' })
  }, [emphasis, reply])
  const gain = Array.isArray(advantage) ? mean(advantage) : (advantage ?? null)
  const length = spans.reduce((total, { start, end }) => total + end - start, 0)
  return (
    <article ref={card} class={`card reply ${emphasis}`}>
      <header>
        <a href={href} title="Link to this reply">
          #{index}
        </a>
        {verdict && <span class={`badge ${TONES[verdict.verdict] ?? 'neutral'}`}>{visible(verdict.verdict)}</span>}
        {stop === 'length' && <span class="badge warning">cut off</span>}
        <span class="hint">{counted(length, 'token')}</span>
      </header>
      <div class={`prose body ${mode}`}>
        <Body reply={reply} mode={mode} needle={needle} />
      </div>
      <dl class="facts">
        <dt>Answer</dt>
        <dd>{typeof answer === 'string' ? <code>{visible(answer)}</code> : <span class="given">None found</span>}</dd>
        {verdict && <dt>Reason</dt>}
        {verdict && (
          <dd>
            <Text text={verdict.reason} math={false} needle={needle} />
          </dd>
        )}
        <dt>Reward</dt>
        <dd>
          <b>{reward ? number(reward.total) : 'None'}</b>
          {Object.entries(reward?.parts ?? {}).map(([name, value]) => (
            <span key={name} class="part">{`${visible(name)} ${number(value)}`}</span>
          ))}
        </dd>
        <dt>Advantage</dt>
        <dd>
          {gain === null ? (
            <span class="given">Not trained on</span>
          ) : (
            <b class={gain > 0 ? 'up' : gain < 0 ? 'down' : ''}>{signed(gain)}</b>
          )}
          {Array.isArray(advantage) && <span class="part">mean over tokens</span>}
        </dd>
      </dl>
      <Details label="The verifier's details" value={verdict?.details} />
      <Details label="Outcome" value={reply.outcome} />
    </article>
  )
}
