// The test's problems, with the model's completions before and after side by side.
import { useEffect } from 'preact/hooks'
import { type CaseQuery, CHANGES, type Change, type Selection } from '../../src/cases.js'
import type { RunUpdate } from '../../src/protocol.js'
import { counted, number } from '../format.js'
import { useKeys } from '../keys.js'
import { Empty, Failure, Notice, Problems, Switch } from '../parts/bits.js'
import { CaseCard, labelOf } from '../parts/case.js'
import { Choice, Field, focusSearch } from '../parts/fields.js'
import { testsOf } from '../parts/scores.js'
import { useCases } from '../queries.js'
import { wordsFor } from '../reasons.js'
import { adjust, countOf, link, linkHere, route } from '../route.js'
import { type Params, report } from '../source.js'

const PAGE = 20

const queryOf = ({
  since,
  until,
  change,
  domain,
  reason,
  text,
  offset,
}: Record<string, string | undefined>): CaseQuery => ({
  since: countOf(since),
  until: countOf(until),
  change: CHANGES.find((one) => one === change),
  domain,
  reason,
  text,
  offset: countOf(offset),
  limit: PAGE,
})

const apply = (changes: Params): void => adjust({ ...changes, offset: undefined })

function Filters({ run, query, selection }: { run: string; query: CaseQuery; selection: Selection }) {
  const { counts, labels, since, until } = selection
  const changes = new Map(counts.change)
  function facet(name: 'domain' | 'reason', label: string, words = (value: string) => value) {
    const values = new Map([...(query[name] === undefined ? [] : [[query[name], 0] as const]), ...counts[name]])
    const options = [...values].map(([value, count]) => [value, `${words(value)} (${number(count)})`])
    const all = [['', `Any ${name}`], ...options]
    return values.size > 0 && <Choice name={name} label={label} value={query[name]} options={all} apply={apply} />
  }
  // That nothing is newly wrong is worth a button that says 0.
  const isOffered = (change: Change): boolean =>
    changes.has(change) ||
    change === query.change ||
    (since < until && change !== 'unscored' && !changes.has('unscored'))
  const moments = (from: number, to: number) => labels.map((label, at) => [String(at), label]).slice(from, to)
  return (
    <>
      <search class="filters">
        <Field name="text" label="Search tasks, completions and errors" value={query.text} apply={apply} />
        {facet('domain', 'Domain')}
        {facet('reason', 'Reason', (code) => wordsFor(code) ?? code)}
        {labels.length > 2 && (
          <div class="row steps">
            <Choice name="since" label="Compare from" value={since} options={moments(0, until)} apply={apply} />
            to
            <Choice
              name="until"
              label="Compare to"
              value={until}
              options={moments(since + 1, labels.length)}
              apply={apply}
            />
          </div>
        )}
        {(query.change ?? query.domain ?? query.reason ?? query.text) !== undefined && (
          <a class="button" href={link('held-out', { run })}>
            Clear
          </a>
        )}
      </search>
      <div class="row modes">
        <fieldset class="segments" aria-label="Change">
          <button type="button" aria-pressed={!query.change} onClick={() => apply({ change: undefined })}>
            All
          </button>
          {CHANGES.filter(isOffered).map((change) => (
            <button key={change} type="button" aria-pressed={change === query.change} onClick={() => apply({ change })}>
              {labelOf(change, selection)} <b>{number(changes.get(change) ?? 0)}</b>
            </button>
          ))}
        </fieldset>
        <Switch label="Render math and code" param="plain" inverted />
      </div>
    </>
  )
}

function Pages({ offset, matching }: { offset: number; matching: number }) {
  const range = matching > PAGE ? `${number(offset + 1)} to ${number(Math.min(matching, offset + PAGE))} of ` : ''
  return (
    <nav class="row pages" aria-label="Pages">
      <span class="hint" role="status">{`${range}${counted(matching, 'task')}`}</span>
      {offset > 0 && (
        <a class="button" href={linkHere({ offset: Math.max(0, offset - PAGE) })}>
          Previous
        </a>
      )}
      {offset + PAGE < matching && (
        <a class="button" href={linkHere({ offset: offset + PAGE })}>
          Next
        </a>
      )}
    </nav>
  )
}

export function HeldOut({ run }: { run: RunUpdate }) {
  const { params } = route.value
  const query = queryOf(params)
  const { data: selection, error } = useCases(run, query)
  useKeys({ '/': focusSearch })
  useEffect(() => scrollTo(0, 0), [query.offset])
  if (testsOf(run.evaluations).length === 0) {
    return (
      <Empty title="This run has no held-out test">
        A run is tested before and after training, unless <code>eval.tasks</code> is 0 or its data holds out no tasks.
      </Empty>
    )
  }
  if (!selection) return error ? <Failure error={error} /> : <div class="loading" />
  const held = report?.heldOut.cases.length ?? selection.total
  return (
    <>
      <Filters run={run.id} query={query} selection={selection} />
      {held < selection.total && (
        <Notice
          tone="neutral"
          text={`This report holds ${number(held)} of ${counted(selection.total, 'task')}, those that changed first. The counts are of these.`}
        />
      )}
      <Failure error={error} />
      <Problems problems={selection.problems.filter((problem) => !run.problems.includes(problem))} />
      {selection.cases.map((one, at) => (
        <CaseCard
          key={`${at} ${one.task.id}`}
          one={one}
          selection={selection}
          math={!params.plain}
          needle={query.text}
        />
      ))}
      {selection.matching === 0 ? (
        <Empty title="No tasks match">Try fewer filters.</Empty>
      ) : (
        <Pages offset={query.offset ?? 0} matching={selection.matching} />
      )}
    </>
  )
}
