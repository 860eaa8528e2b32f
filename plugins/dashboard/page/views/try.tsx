// Asks the base model and the trained one the same question.
import { useQuery } from '@tanstack/preact-query'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Question, RunUpdate, Speaker, Utterance } from '../../src/protocol.js'
import { visible } from '../format.js'
import { Empty, Failure, Notice, Problems } from '../parts/bits.js'
import { Text } from '../parts/text.js'
import { Answer, Faults, isBareCode, Reason, VerdictBadge } from '../parts/verdict.js'
import { ask, fetchOffer } from '../source.js'

const TITLES: Record<Speaker, string> = { base: 'Base model', trained: 'Trained model' }
const ONE_TURN = /^@rlvr\/plugin-(env-prompt|reward-nover#environment)$/

interface Exchange {
  question: Question
  said: Utterance[]
  isOver: boolean
}

/** By run, so that a look at another view loses nothing. */
const exchanges = new Map<string, Exchange>()

function Side({ speaker, exchange: { question, said, isOver } }: { speaker: Speaker; exchange: Exchange }) {
  const own = said.filter((one) => 'speaker' in one && one.speaker === speaker)
  const text = own.map((one) => ('delta' in one ? one.delta : '')).join('')
  const end = own.find((one) => 'answer' in one)
  const isPlain = isBareCode(text, end?.verdict?.details)
  const waiting = isOver ? 'No answer' : 'Waiting. The first question loads the model…'
  return (
    <article class="card reply" aria-label={TITLES[speaker]} aria-busy={!end && !isOver}>
      <header>
        <h3>{TITLES[speaker]}</h3>
        {end?.verdict && <VerdictBadge verdict={end.verdict.verdict} />}
        {end?.cutOff && <span class="badge warning">truncated</span>}
        {isOver && !end && own.length > 0 && <span class="badge warning">stopped</span>}
      </header>
      <div class={`prose body ${isPlain ? 'plain' : ''}`}>
        {own.length > 0 ? <Text text={text} math={!!end && !isPlain} /> : <span class="given">{waiting}</span>}
      </div>
      {end && (
        <dl class="facts">
          <dt>Answer</dt>
          <dd>
            <Answer answer={end.answer} />
          </dd>
          {end.verdict && <dt>Reason</dt>}
          {end.verdict && (
            <dd>
              <Reason reason={end.verdict.reason} />
            </dd>
          )}
        </dl>
      )}
      {end && <Faults details={end.verdict?.details} answer={end.answer} task={question} />}
    </article>
  )
}

function useExchange(run: string) {
  const [exchange, show] = useState(exchanges.get(run))
  const asking = useRef<AbortController | undefined>(undefined)
  const stop = (): void => asking.current?.abort()
  useEffect(() => stop, [])
  async function put(question: Question): Promise<void> {
    asking.current = new AbortController()
    const { signal } = asking.current
    const said: Utterance[] = []
    function update(isOver: boolean): void {
      exchanges.set(run, { question, said: [...said], isOver })
      show(exchanges.get(run))
    }
    update(false)
    try {
      for await (const utterance of ask(run, question, signal)) {
        said.push(utterance)
        update(false)
      }
    } catch (error) {
      if (!signal.aborted) said.push({ error: (error as Error).message })
    }
    update(true)
  }
  return { exchange, put, stop }
}

export function Try({ run }: { run: RunUpdate }) {
  const { data: offer, error } = useQuery({
    queryKey: ['offer', run.id, run.status],
    queryFn: () => fetchOffer(run.id),
  })
  const { exchange, put, stop } = useExchange(run.id)
  if (!offer) return error ? <Failure error={error} /> : <div class="loading" />
  if ('obstacle' in offer) return <Empty title="This run cannot be tried here">{visible(offer.obstacle)}</Empty>

  const isBusy = exchange?.isOver === false
  const { said = [], question } = exchange ?? {}
  function onSubmit(event: SubmitEvent): void {
    event.preventDefault()
    const given = [...new FormData(event.currentTarget as HTMLFormElement)].filter(([, value]) => value !== '')
    if (!isBusy) void put(Object.fromEntries(given) as unknown as Question)
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return
    event.preventDefault()
    ;(event.currentTarget as HTMLTextAreaElement).form?.requestSubmit()
  }
  const mayHaveTurns = run.settings.some(({ name, value }) => name === 'environment' && !ONE_TURN.test(value))
  return (
    <>
      <form class="card stack try" onSubmit={onSubmit}>
        <textarea
          name="prompt"
          aria-label="Prompt"
          placeholder="A question. The training prompt is added for you"
          rows={3}
          required
          defaultValue={question?.prompt}
          onKeyDown={onKeyDown}
        />
        <details open={!!question?.context}>
          <summary class="hint">Context</summary>
          <textarea name="context" aria-label="Context" rows={4} defaultValue={question?.context} />
        </details>
        <div class="filters">
          <input
            name="reference"
            aria-label="Reference"
            placeholder="The expected answer, to get a verdict"
            defaultValue={question?.reference}
          />
          {offer.domains.length > 0 && (
            <select name="domain" aria-label="Domain">
              <option value="">The usual prompt</option>
              {offer.domains.map((domain) => (
                <option key={domain} value={domain}>
                  {visible(domain)}
                </option>
              ))}
            </select>
          )}
          {isBusy && (
            <button type="button" onClick={stop}>
              Stop
            </button>
          )}
          <button type="submit" class="primary" disabled={isBusy}>
            Ask
          </button>
        </div>
      </form>
      {mayHaveTurns && (
        <Notice
          tone="neutral"
          text="This shows a first turn only. No tool or environment answers the model, so a verdict is on that turn alone."
        />
      )}
      <Problems problems={said.flatMap((one) => ('warning' in one ? one.warning : []))} />
      {said.map((one, at) => 'error' in one && <Notice key={at} tone="critical" text={one.error} />)}
      {exchange && (
        <div class="replies">
          <Side speaker="base" exchange={exchange} />
          <Side speaker="trained" exchange={exchange} />
        </div>
      )}
    </>
  )
}
