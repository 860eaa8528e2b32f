// A verdict as a person reads it: the reason in words, and what failed or differs.
import type { Json, Task } from '@rlvr/core'
import { counted, visible } from '../format.js'
import { valueAt } from '../json-paths.js'
import { wordsFor } from '../reasons.js'
import { Details } from './bits.js'
import { Text } from './text.js'

type Found = Record<string, Json> | undefined
type Needle = { needle?: string | undefined }

const TONES: Record<string, string> = { accepted: 'good', rejected: 'critical', unscorable: 'warning' }

export const VerdictBadge = ({ verdict }: { verdict: string }) => (
  <span class={`badge ${TONES[verdict] ?? 'neutral'}`}>{visible(verdict)}</span>
)

/** Whether the verifier took the answer as a program, a query or JSON. */
export const isCode = (details: Found): boolean =>
  !!details && ('language' in details || 'expectedRows' in details || details.mode === 'json')

/** A completion that is bare code or JSON is shown as typed. One with a fenced block has prose around it. */
export const isBareCode = (text: string, details: Found): boolean =>
  !text.includes('```') && (isCode(details) || /^\s*\[?\s*\{\s*"/.test(text))

export const Answer = ({ answer, needle }: { answer: string | null | undefined } & Needle) =>
  typeof answer === 'string' ? (
    <code class={answer.includes('\n') ? 'block' : ''}>
      <Text text={answer} math={false} needle={needle} />
    </code>
  ) : (
    <span class="given">None found</span>
  )

export function Reason({ reason, needle }: { reason: string } & Needle) {
  const words = wordsFor(reason)
  const own = <Text text={reason} math={false} needle={needle} />
  return words ? (
    <>
      {words} <span class="code hint">{own}</span>
    </>
  ) : (
    own
  )
}

const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : [])

/** A line of what is wrong. `−` is what was wanted, `+` what was given, and `✗` a failure. */
type Line = [sign: '−' | '+' | '✗' | '', text: Json, note?: Json]

function linesOf(details: NonNullable<Found>, answer: string | null, { reference }: Pick<Task, 'reference'>): Line[] {
  const failed = listIn(details.tests)
    .map((test) => Object(test))
    .filter(({ status }) => status !== 'passed' && status !== 'skipped')
  const field = (sign: '−' | '+', path: Json): Line => [
    sign,
    `${visible(path)}: ${valueAt(sign === '+' ? answer : reference, String(path)) ?? '…'}`,
  ]
  const said = [details.problem, failed.length === 0 && details.error].filter((text) => typeof text === 'string')
  const { firstBadStep } = details
  return [
    ...failed.map(
      ({ name, status, message }): Line => ['✗', name ?? '', message ?? wordsFor(String(status)) ?? status],
    ),
    ...listIn(details.wrong).flatMap((path) => [field('−', path), field('+', path)]),
    ...listIn(details.missing).map((path) => field('−', path)),
    ...listIn(details.extra).map((path) => field('+', path)),
    ...listIn(details.missingRows).map((row): Line => ['−', row]),
    ...listIn(details.extraRows).map((row): Line => ['+', row]),
    ...[...listIn(details.broken), ...listIn(details.unmet)].map((rule): Line => ['✗', rule]),
    ...(firstBadStep ? [['✗', Object(firstBadStep).text ?? firstBadStep, Object(firstBadStep).status] as Line] : []),
    ...said.map((text): Line => ['', text]),
  ]
}

function captionOf({ passed, total, rows, expectedRows }: NonNullable<Found>, lines: Line[]): string {
  const legend = lines.some(([sign]) => sign === '−' || sign === '+') ? '− expected, + given' : ''
  if (typeof total === 'number' && total > 0) return `${visible(passed)} of ${counted(total, 'test')} passed`
  return typeof rows === 'number' ? `${counted(rows, 'row')} for ${visible(expectedRows)} expected. ${legend}` : legend
}

interface FaultsProps extends Needle {
  details: Found
  answer: string | null
  task: Pick<Task, 'reference'>
}

export function Faults({ details, answer, task, needle }: FaultsProps) {
  const lines = details ? linesOf(details, answer, task) : []
  return (
    <>
      {details && lines.length > 0 && (
        <div class="faults">
          <span class="hint">{captionOf(details, lines)}</span>
          <ul class="prose plain" aria-label="What is wrong">
            {lines.map(([sign, text, note], at) => (
              <li key={at} data-sign={sign}>
                <Text text={text} math={false} needle={needle} />
                {note !== undefined && (
                  <span class="hint">
                    <Text text={note} math={false} needle={needle} />
                  </span>
                )}
              </li>
            ))}
          </ul>
        </div>
      )}
      <Details label="The verifier's details" value={details} />
    </>
  )
}
