import { VERDICT_FILTERS } from '@rlvr/run/matching'
import { useQuery } from '@tanstack/preact-query'
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks'
import type { Query } from '../../src/protocol.js'
import { visible } from '../format.js'
import { useKeys } from '../keys.js'
import { adjust, countOf, link } from '../route.js'
import { type Params, source } from '../source.js'

const TYPING_MS = 200
const VERDICTS = {
  accepted: 'Accepted',
  rejected: 'Rejected',
  unscorable: 'Unscorable',
  'cut-off': 'Cut off',
  mixed: 'Right and wrong',
}

export const queryOf = (params: Record<string, string | undefined>): Query => ({
  from: countOf(params.from),
  to: countOf(params.to),
  domain: params.domain,
  verdict: VERDICT_FILTERS.find((verdict) => verdict === params.verdict),
  text: params.text,
  task: params.task,
  oldestFirst: params.oldestFirst !== undefined,
})

/** A new filter lets go of the group that was open. */
const filter = (changes: Params): void => adjust({ ...changes, step: undefined, group: undefined, reply: undefined })

interface FieldProps {
  name: string
  label: string
  value: string | number | undefined
}

/** It filters once the typing pauses. */
function Field({ name, label, placeholder = label, value = '' }: FieldProps & { placeholder?: string }) {
  const input = useRef<HTMLInputElement>(null)
  const timer = useRef<number | undefined>(undefined)
  useLayoutEffect(() => {
    if (timer.current === undefined) input.current!.value = String(value)
  }, [value])
  useEffect(() => () => clearTimeout(timer.current), [])
  function onInput(): void {
    clearTimeout(timer.current)
    timer.current = window.setTimeout(() => {
      timer.current = undefined
      filter({ [name]: input.current?.value })
    }, TYPING_MS)
  }
  const shared = { ref: input, id: `filter-${name}`, placeholder, 'aria-label': label, onInput }
  return name === 'text' ? (
    <input {...shared} type="search" maxLength={500} />
  ) : (
    <input {...shared} type="number" min={0} />
  )
}

function Choice({ name, label, value = '', options }: FieldProps & { options: string[][] }) {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => filter({ [name]: currentTarget.value })}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {visible(text)}
        </option>
      ))}
    </select>
  )
}

/** `seen` are domains that the page has met, which the server's sample may lack. */
export function Filters({ run, query, seen }: { run: string; query: Query; seen: string[] }) {
  const { data: sampled = [] } = useQuery({ queryKey: ['domains', run], queryFn: () => source.domains(run) })
  const domains = [...new Set([...sampled, ...seen, ...(query.domain === undefined ? [] : [query.domain])])].sort()
  useKeys({ '/': () => document.getElementById('filter-text')?.focus() })
  const { oldestFirst, ...filters } = query
  const orders = [
    ['', 'Newest first'],
    ['true', 'Oldest first'],
  ]
  return (
    <search class="filters">
      <Field name="text" label="Search replies, prompts and reasons" value={query.text} />
      <div class="row steps">
        Steps <Field name="from" label="From step" placeholder="first" value={query.from} />
        to <Field name="to" label="To step" placeholder="last" value={query.to} />
      </div>
      <Choice
        name="verdict"
        label="Verdict"
        value={query.verdict}
        options={[['', 'Any verdict'], ...Object.entries(VERDICTS)]}
      />
      {domains.length > 0 && (
        <Choice
          name="domain"
          label="Domain"
          value={query.domain}
          options={[['', 'Any domain'], ...domains.map((name) => [name, name])]}
        />
      )}
      <Choice name="oldestFirst" label="Order" value={oldestFirst ? 'true' : ''} options={orders} />
      {Object.values(filters).some((value) => value !== undefined) && (
        <a class="button" href={link('rollouts', { run })}>
          Clear
        </a>
      )}
    </search>
  )
}
