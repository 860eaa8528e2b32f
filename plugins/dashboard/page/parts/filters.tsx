import { VERDICT_FILTERS } from '@rlvr/run/matching'
import { useQuery } from '@tanstack/preact-query'
import type { Query } from '../../src/protocol.js'
import { visible } from '../format.js'
import { useKeys } from '../keys.js'
import { adjust, countOf, link } from '../route.js'
import { type Params, source } from '../source.js'
import { Choice, Field, focusSearch } from './fields.js'

const VERDICTS = {
  accepted: 'Accepted',
  rejected: 'Rejected',
  unscorable: 'Unscorable',
  'cut-off': 'Truncated',
  mixed: 'Correct and incorrect',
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

/** `seen` are domains that the page has met, which the server's sample may lack. */
export function Filters({ run, query, seen }: { run: string; query: Query; seen: string[] }) {
  const { data: sampled = [] } = useQuery({ queryKey: ['domains', run], queryFn: () => source.domains(run) })
  const domains = [...new Set([...sampled, ...seen, ...(query.domain === undefined ? [] : [query.domain])])].sort()
  useKeys({ '/': focusSearch })
  const { oldestFirst, ...filters } = query
  const orders = [
    ['', 'Newest first'],
    ['true', 'Oldest first'],
  ]
  return (
    <search class="filters">
      <Field apply={filter} name="text" label="Search prompts, completions, answers and errors" value={query.text} />
      <div class="row steps">
        Steps <Field apply={filter} name="from" label="From step" placeholder="first" value={query.from} />
        to <Field apply={filter} name="to" label="To step" placeholder="last" value={query.to} />
      </div>
      <Choice
        apply={filter}
        name="verdict"
        label="Verdict"
        value={query.verdict}
        options={[['', 'Any verdict'], ...Object.entries(VERDICTS)]}
      />
      {domains.length > 0 && (
        <Choice
          apply={filter}
          name="domain"
          label="Domain"
          value={query.domain}
          options={[['', 'Any domain'], ...domains.map((name) => [name, name])]}
        />
      )}
      <Choice apply={filter} name="oldestFirst" label="Order" value={oldestFirst ? 'true' : ''} options={orders} />
      {query.task !== undefined && (
        <button type="button" class="chip" title="Stop following" onClick={() => adjust({ task: undefined })}>
          <span class="clipped">{`Following task ${visible(query.task)}`}</span> ✕
        </button>
      )}
      {Object.values(filters).some((value) => value !== undefined) && (
        <a class="button" href={link('rollouts', { run })}>
          Clear
        </a>
      )}
    </search>
  )
}
