import type { Hit, Place } from '@rlvr/run/matching'
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { counted, number, visible } from '../format.js'
import { useKeys } from '../keys.js'
import { Empty, Failure, Notice, Problems } from '../parts/bits.js'
import { Filters, queryOf } from '../parts/filters.js'
import { GroupView } from '../parts/group.js'
import { countIn, Trail } from '../parts/trail.js'
import { useHits } from '../queries.js'
import { adjust, countOf, linkHere, route } from '../route.js'
import { report } from '../source.js'

const PAGE = 40
const MOST_DOTS = 16

const opening = ({ step, group }: Place) => ({ step, group, reply: undefined })

function HitRow({ hit, isOpen }: { hit: Hit; isOpen: boolean }) {
  const { step, title, verdicts, reward, matches } = hit
  const row = useRef<HTMLAnchorElement>(null)
  useLayoutEffect(() => {
    // Only the list scrolls: `scrollIntoView` would move the page too.
    const [own, list] = [row.current!, row.current!.parentElement!]
    if (!isOpen) return
    list.scrollTop = Math.min(
      own.offsetTop,
      Math.max(list.scrollTop, own.offsetTop + own.offsetHeight - list.clientHeight),
    )
  }, [isOpen])
  const summary = `${countIn(verdicts, 'a')} of ${verdicts.length} accepted`
  return (
    <a ref={row} class="hit" href={linkHere(opening(hit))} aria-current={isOpen}>
      <span class="row">
        <b>{`Step ${number(step)}`}</b>
        {verdicts.includes('d') ? (
          <span class="hint">demonstration</span>
        ) : verdicts.length > MOST_DOTS ? (
          <span class="hint">{summary}</span>
        ) : (
          <span class="dots" role="img" aria-label={summary} title={summary}>
            {[...verdicts].map((letter, at) => (
              <i key={at} data-verdict={letter} class={matches.includes(at) ? '' : 'aside'} />
            ))}
          </span>
        )}
        <span class="hint" title="Mean reward">
          {verdicts.includes('d') ? '' : number(reward)}
        </span>
      </span>
      <span class="title clipped">{visible(title)}</span>
    </a>
  )
}

export function Rollouts({ run }: { run: RunUpdate }) {
  const { params } = route.value
  const queryText = JSON.stringify(queryOf(params))
  const query = useMemo(() => queryOf(params), [queryText])
  const lastStep = run.table.steps.at(-1) ?? 0
  // New steps do not move the list under the reader, who is offered them instead.
  const [edition, setEdition] = useState(lastStep)
  const [more, setMore] = useState({ queryText, count: PAGE })
  const shown = more.queryText === queryText ? more.count : PAGE
  const { hits, searching, next, error, problems } = useHits(run.id, query, shown, edition)
  const searchedAt = useMemo(() => lastStep, [query, edition])
  const isBehind = lastStep !== searchedAt && (query.to ?? Number.POSITIVE_INFINITY) > Math.min(lastStep, searchedAt)
  useEffect(() => {
    if (isBehind && !searching && !error && hits.length === 0) setEdition(lastStep)
  })

  const [step, group] = [countOf(params.step), countOf(params.group)]
  const place =
    step !== undefined ? { step, group: group ?? 0 } : hits[0] && { step: hits[0].step, group: hits[0].group }
  // A link to "the newest group" would open another one a step later.
  useLayoutEffect(() => {
    if (step === undefined && place) adjust(opening(place))
  }, [step, place?.step, place?.group])
  const openAt = hits.findIndex((hit) => hit.step === place?.step && hit.group === place.group)
  const showMore = () => setMore({ queryText, count: shown + PAGE })
  function move(by: number): void {
    const hit = hits[openAt + by]
    if (hit) adjust(opening(hit))
    if (openAt + by >= shown - 1) showMore()
  }
  useKeys({ j: () => move(1), k: () => move(-1) })

  const seen = [...hits.flatMap(({ domain }) => domain ?? []), ...Object.keys(run.evaluations.at(-1)?.domains ?? {})]
  const isKept = !run.settings.some(({ name, value }) => name === 'store.rollouts' && value === 'false')
  const tally = `${counted(hits.length, 'group')}${next === null ? '' : ' so far'}`

  return (
    <>
      <Filters run={run.id} query={query} seen={seen} />
      {report && !report.complete && (
        <Notice
          tone="neutral"
          text={`This report holds a sample of the run: ${counted(report.groups.length, 'group')}.`}
        />
      )}
      <Failure error={error} />
      <Problems problems={problems} />
      {query.task !== undefined && <Trail run={run} task={query.task} edition={edition} />}
      <div class="browser">
        <nav class="card hits" aria-label="Groups" aria-busy={searching}>
          <header class="hint">
            <span role="status">
              {error ? 'Not searched' : searching ? `Searching${next ? `, at step ${number(next)}` : ''}…` : tally}
            </span>
            {isBehind && (
              <button type="button" class="refresh" onClick={() => setEdition(lastStep)}>
                Load new steps
              </button>
            )}
          </header>
          <div class="rows">
            {hits.slice(0, shown).map((hit, at) => (
              <HitRow key={`${hit.step} ${hit.group}`} hit={hit} isOpen={at === openAt} />
            ))}
            {!searching && (hits.length > shown || typeof next === 'number') && (
              <button type="button" class="more" onClick={showMore}>
                Show more
              </button>
            )}
          </div>
        </nav>
        {place && <GroupView run={run} place={place} query={query} />}
        {!place && !searching && !error && (
          <Empty title={isKept ? 'No rollouts match' : 'No rollouts were stored'}>
            {isKept ? 'Try fewer filters, or a wider range of steps.' : 'This run keeps none: store.rollouts is false.'}
          </Empty>
        )}
      </div>
    </>
  )
}
