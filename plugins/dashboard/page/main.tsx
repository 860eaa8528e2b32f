import 'katex/dist/katex.min.css'
import 'uplot/dist/uPlot.min.css'
import './styles/base.css'
import './styles/parts.css'
import './styles/overview.css'
import './styles/rollouts.css'
import './styles/narrow.css'
import { QueryClientProvider } from '@tanstack/preact-query'
import { render } from 'preact'
import { useEffect } from 'preact/hooks'
import type { RunUpdate } from '../src/protocol.js'
import { number, visible } from './format.js'
import { useKeys } from './keys.js'
import { Failure, Icon, Notice, Problems, StatusBadge } from './parts/bits.js'
import { toneOf } from './parts/finding.js'
import { LIST_TITLE, Shell } from './parts/shell.js'
import { client, useCards, useRuns } from './queries.js'
import { go, link, route } from './route.js'
import { addressOf, report } from './source.js'
import { Audit } from './views/audit.js'
import { Compare } from './views/compare.js'
import { Config } from './views/config.js'
import { Overview } from './views/overview.js'
import { Rollouts } from './views/rollouts.js'
import { Runs } from './views/runs.js'
import { Time } from './views/time.js'

const TABS = [
  { view: 'overview', label: 'Overview', View: Overview },
  { view: 'rollouts', label: 'Rollouts', View: Rollouts },
  { view: 'audit', label: 'Audit', View: Audit },
  { view: 'time', label: 'Time', View: Time },
  { view: 'config', label: 'Config', View: Config },
]

function Ending({ run: { status, reason } }: { run: RunUpdate }) {
  const resume = '"rlvr train --resume" carries it on.'
  if (status === 'crashed') return <Notice text={`This run stopped without a summary. ${resume}`} />
  if (status === 'failed')
    return <Notice tone="critical" text={`This run failed: ${reason ?? 'no reason was stored.'}`} />
  return reason ? <Notice tone="neutral" text={`This run ended early: ${reason}`} /> : null
}

function RunPage({ id }: { id: string }) {
  const { data: runs, error } = useRuns([id])
  const [run] = runs
  const tab = TABS.find(({ view }) => view === route.value.view) ?? TABS[0]!
  useKeys(Object.fromEntries(TABS.map(({ view }, at) => [at + 1, () => go(link(view, { run: id }))])))
  const [gravest] = run?.findings ?? []
  const planned = run?.plannedSteps ? ` of ${number(run.plannedSteps)}` : ''
  const tabs = (
    <nav class="tabs" aria-label="Views">
      {TABS.map(({ view, label }) => (
        <a key={view} class="row" href={link(view, { run: id })} aria-current={view === tab.view && 'page'}>
          {label}
          {view === 'audit' && gravest && <span class={`badge ${toneOf(gravest)}`}>{run?.findings?.length}</span>}
        </a>
      ))}
      <span class="hint clipped">{visible(run?.model ?? '')}</span>
    </nav>
  )
  const status = run && (
    <>
      <StatusBadge status={run.status} />
      <span class="hint progress">{`Step ${number(run.table.steps.at(-1) ?? 0)}${planned}`}</span>
    </>
  )
  const actions = report ? (
    <span class="badge neutral">Report</span>
  ) : (
    <a class="button" href={addressOf('report', { run: id })} download aria-label="Export a report">
      <Icon name="download" /> <span class="wide">Export</span>
    </a>
  )
  return (
    <Shell title={visible(id)} {...{ status, actions, tabs }}>
      <Failure error={error} />
      {run && tab === TABS[0] && <Ending run={run} />}
      {run && <Problems problems={[...run.problems, ...run.table.problems]} />}
      {run ? <tab.View run={run} /> : !error && <div class="loading" />}
    </Shell>
  )
}

function RunsPage() {
  const { view, params } = route.value
  const { data: cards, error } = useCards()
  // An address that names no view opens a lone run at once.
  const only = view !== 'runs' && cards?.length === 1 ? cards[0] : undefined
  useEffect(() => {
    if (only) location.replace(link(view || 'overview', { ...params, run: only.id }))
  }, [only?.id])
  return (
    <Shell title={LIST_TITLE}>
      <Failure error={error} />
      {cards && !only && <Runs cards={cards} />}
    </Shell>
  )
}

function Page() {
  const { view, params } = route.value
  useEffect(() => scrollTo(0, 0), [view, params.run])
  const id = report?.run.id ?? params.run
  if (id !== undefined) return <RunPage key={id} id={id} />
  if (view !== 'compare') return <RunsPage />
  return (
    <Shell title="Comparison">
      <Compare />
    </Shell>
  )
}

const app = (
  <QueryClientProvider client={client}>
    <Page />
  </QueryClientProvider>
)

// A canvas does not draw again when its font arrives, so the font comes first.
void document.fonts.load('11px Inter').finally(() => render(app, document.getElementById('app')!))
