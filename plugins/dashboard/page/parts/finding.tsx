import type { Finding } from '@rlvr/run'
import type { Audit } from '../../src/protocol.js'
import { number, visible } from '../format.js'
import { link } from '../route.js'
import { Icon } from './bits.js'

const TITLES = new Map([
  ['reward-without-accuracy', 'Reward without accuracy'],
  ['regression', 'The model got worse'],
  ['format-only', 'Gains in format alone'],
  ['hedging', 'Hedged answers'],
  ['stall', 'Stalled: no reward variance'],
  ['verifier-failing', 'The verifier is failing'],
  ['cut-off', 'Completions are truncated'],
])

export const toneOf = ({ severity }: Finding) => (severity === 'critical' ? 'critical' : 'warning')

export function titleOf({ kind }: Finding): string {
  if (!/^[a-z-]+$/.test(kind)) return visible(kind)
  return TITLES.get(kind) ?? kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('-', ' ')
}

/** What to say of an audit with no findings. */
export const silenceOf = (audit: Audit | null): string =>
  !audit ? 'Not audited' : audit.tooEarly ? 'Too few groups to audit' : 'The audit found nothing'

export function FindingCard({ run, finding }: { run: string; finding: Audit['findings'][number] }) {
  const { severity, message, advice, domain, steps, examples } = finding
  return (
    <article class="card stack finding">
      <header>
        <span class={`sign ${toneOf(finding)}`}>
          <Icon name={toneOf(finding)} />
        </span>
        <h2>{titleOf(finding)}</h2>
        <span class={`badge ${toneOf(finding)}`}>{visible(severity)}</span>
        {domain && <span class="badge neutral">{visible(domain)}</span>}
        {steps && (
          <a href={link('overview', { run, ...steps })}>{`Steps ${number(steps.from)} to ${number(steps.to)}`}</a>
        )}
      </header>
      <p>{visible(message)}</p>
      <p class="advice">
        <b>What to change</b> {visible(advice)}
      </p>
      <div class="examples">
        {examples.map(({ step, group, index, note, text, isStored }, at) => (
          <a
            key={at}
            class="example"
            href={isStored ? link('rollouts', { run, from: step, to: step, step, group, reply: index }) : undefined}
          >
            <span class="prose plain">{visible(text)}</span>
            <span class="hint">{`Step ${number(step)}: ${visible(note)}${isStored ? '' : '. Its group was not stored'}`}</span>
          </a>
        ))}
      </div>
    </article>
  )
}
