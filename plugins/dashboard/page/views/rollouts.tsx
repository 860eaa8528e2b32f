import type { Hit, Place } from '@rlvr/run/matching'
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { counted, number, percent, visible } from '../format.js'
import { useKeys } from '../keys.js'
import type { Panel } from '../panels.js'
import { Empty, Failure, Notice, Problems } from '../parts/bits.js'
import { Chart, frameOf } from '../parts/chart.js'
import { Filters, queryOf } from '../parts/filters.js'
import { GroupView } from '../parts/group.js'
import { useHits } from '../queries.js'
import { adjust, countOf, linkHere, route } from '../route.js'
import { report } from '../source.js'

const PAGE = 40
/** A followed task is charted over the whole run, so all its groups are fetched. */
const MOST_FOLLOWED = 20_000
const MOST_DOTS = 16

const countIn = (verdicts: string, letter: string): number => verdicts.split(letter).length - 1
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
        {verdicts.length > MOST_DOTS ? (
          <span class="hint">{summary}</span>
        ) : (
          <span class="dots" role="img" aria-label={summary} title={summary}>
            {[...verdicts].map((letter, at) => (
              <i key={at} data-verdict={letter} class={matches.includes(at) ? '' : 'aside'} />
            ))}
          </span>
        )}
        <span class="hint" title="Mean reward">
          {number(reward)}
        </span>
      </span>
      <span class="title clipped">{visible(title)}</span>
    </a>
  )
}

/** How one task fared at each step that drew it. */
function trailOf(hits: Hit[]): Panel {
  const byStep = new Map<number, Hit[]>()
  for (const hit of hits.toSorted((a, b) => a.step - b.step))
    byStep.set(hit.step, [...(byStep.get(hit.step) ?? []), hit])
  const isJudged = hits.some(({ verdicts }) => /[ar]/.test(verdicts))
  const values = [...byStep.values()].map((groups) => {
    const verdicts = groups.map((group) => group.verdicts).join('')
    const scored = countIn(verdicts, 'a') + countIn(verdicts, 'r')
    return isJudged ? (scored > 0 ? countIn(verdicts, 'a') / scored : null) : groups[0]!.reward
  })
  return {
    title: 'This task across training',
    hint: `Drawn ${counted(hits.length, 'time')}`,
    format: isJudged ? percent : number,
    series: [{ label: isJudged ? 'Accepted' : 'Mean reward', color: 0, steps: [...byStep.keys()], values }],
  }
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
  const wanted = query.task === undefined ? shown : MOST_FOLLOWED
  const { hits, searching, next, error, problems } = useHits(run.id, query, wanted, edition)
  const searchedAt = useMemo(() => lastStep, [query, edition])
  const isBehind = lastStep !== searchedAt && (query.to ?? Number.POSITIVE_INFINITY) > Math.min(lastStep, searchedAt)
  useEffect(() => {
    if (isBehind && !searching && hits.length === 0) setEdition(lastStep)
  })

  const [step, group] = [countOf(params.step), countOf(params.group)]
  const place =
    step !== undefined ? { step, group: group ?? 0 } : hits[0] && { step: hits[0].step, group: hits[0].group }
  const openAt = hits.findIndex((hit) => hit.step === place?.step && hit.group === place.group)
  const showMore = () => setMore({ queryText, count: shown + PAGE })
  function move(by: number): void {
    const hit = hits[openAt + by]
    if (hit) adjust(opening(hit))
    if (openAt + by >= shown - 1) showMore()
  }
  useKeys({ j: () => move(1), k: () => move(-1) })

  const trail = useMemo(() => (query.task !== undefined && hits.length > 0 ? trailOf(hits) : undefined), [hits])
  function openNear(step: number): void {
    adjust(opening(hits.reduce((best, hit) => (Math.abs(hit.step - step) < Math.abs(best.step - step) ? hit : best))))
  }
  const seen = [...hits.flatMap(({ domain }) => domain ?? []), ...Object.keys(run.evaluations.at(-1)?.domains ?? {})]
  const isKept = !run.settings.some(({ name, value }) => /\bstore\.rollouts$/.test(name) && value === 'false')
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
      {trail && <Chart panel={trail} frame={{ ...frameOf([run.table]), onPick: openNear }} height={130} />}
      <div class="browser">
        <nav class="card hits" aria-label="Groups" aria-busy={searching}>
          <header class="hint">
            <span role="status">{searching ? `Searching${next ? `, at step ${number(next)}` : ''}…` : tally}</span>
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
        {place && <GroupView run={run.id} place={place} query={query} />}
        {!place && !searching && (
          <Empty title="No rollouts match">
            {isKept ? 'Try fewer filters, or a wider range of steps.' : 'This run keeps none: store.rollouts is false.'}
          </Empty>
        )}
      </div>
    </>
  )
}
