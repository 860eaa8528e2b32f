import type { Reward, Task } from '@rlvr/core'
import { isTaught } from '@rlvr/run/matching'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Reply } from '../../src/protocol.js'
import { mean } from '../figures.js'
import { counted, number, percent, signed, visible } from '../format.js'
import { termsOf } from '../terms.js'
import { Details } from './bits.js'
import { Text } from './text.js'
import { Answer, Faults, isBareCode, Reason, VerdictBadge } from './verdict.js'

export const MODES = { math: 'Rendered', plain: 'Plain', logprob: 'Logprob', entropy: 'Entropy' }
export type Mode = keyof typeof MODES

/** The entropy, in nats, that gets the full shade. */
export const FULL_ENTROPY = 4

function Tokens({ reply, mode }: { reply: Reply; mode: Mode }) {
  const { pieces, spans, logprobs, entropies, advantage } = reply
  if (!pieces || logprobs.length === 0) {
    return (
      <span class="given">
        {pieces ? 'A demonstration has no logprobs.' : 'This completion was stored without its tokens.'}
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

function RewardSum({ reward, weights }: { reward: Reward; weights: Record<string, number> | undefined }) {
  return (
    <>
      <b>{number(reward.total)}</b>
      {termsOf(reward, weights).map(({ text, note }, at) => (
        <span key={at} class="part">
          {`${at === 0 ? '=' : '+'} ${text}`} {note && <i class="down">{`(${note})`}</i>}
        </span>
      ))}
    </>
  )
}

interface ReplyProps {
  reply: Reply
  task: Task
  weights: Record<string, number> | undefined
  mode: Mode
  needle: string | undefined
  /** `chosen`: the address names it. `aside`: it does not match the filters. */
  emphasis: 'chosen' | 'aside' | ''
  href: string
}

export function ReplyCard({ reply, task, weights, mode: asked, needle, emphasis, href }: ReplyProps) {
  const { index, verdict, reward, advantage, answer, spans, stop } = reply
  const mode = asked === 'math' && isBareCode(reply.text, verdict?.details) ? 'plain' : asked
  const isDemonstration = isTaught(reply)
  const card = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    if (emphasis === 'chosen') card.current?.scrollIntoView({ block: 'nearest' })
  }, [emphasis, reply])
  const gain = Array.isArray(advantage) ? mean(advantage) : (advantage ?? null)
  const length = spans.reduce((total, { start, end }) => total + end - start, 0)
  return (
    <article ref={card} class={`card reply ${emphasis}`}>
      <header>
        <a href={href} title="Link to this completion">
          #{index}
        </a>
        {isDemonstration ? (
          <span class="badge live">demonstration</span>
        ) : (
          verdict && <VerdictBadge verdict={verdict.verdict} />
        )}
        {stop === 'length' && <span class="badge warning">truncated</span>}
        <span class="hint">{counted(length, 'token')}</span>
      </header>
      <div class={`prose body ${mode}`}>
        <Body reply={reply} mode={mode} needle={needle} />
      </div>
      {isDemonstration ? (
        <p class="facts hint">{`This is a demonstration. The model did not write it.${verdict?.verdict === 'rejected' ? ' The verifier rejects it.' : ''}`}</p>
      ) : (
        <dl class="facts">
          <dt>Answer</dt>
          <dd>
            <Answer answer={answer} needle={needle} />
          </dd>
          {verdict && <dt>Reason</dt>}
          {verdict && (
            <dd>
              <Reason reason={verdict.reason} needle={needle} />
            </dd>
          )}
          <dt>Reward</dt>
          <dd>{reward ? <RewardSum reward={reward} weights={weights} /> : <b>None</b>}</dd>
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
      )}
      <Faults details={verdict?.details} answer={answer} task={task} needle={needle} />
      <Details label="Outcome" value={reply.outcome} />
    </article>
  )
}
