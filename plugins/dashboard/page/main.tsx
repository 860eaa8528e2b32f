import 'katex/dist/katex.min.css'
import 'uplot/dist/uPlot.min.css'
import './styles/base.css'
import './styles/parts.css'
import './styles/overview.css'
import './styles/rollouts.css'
import './styles/held-out.css'
import './styles/narrow.css'
import { QueryClientProvider } from '@tanstack/preact-query'
import { render } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { number, visible } from './format.js'
import { useKeys } from './keys.js'
import { Failure, Icon, Notice, Problems, StatusBadge } from './parts/bits.js'
import { toneOf } from './parts/finding.js'
import { LIST_TITLE, Shell } from './parts/shell.js'
import { client, useCards, useRuns } from './queries.js'
import { go, link, linkBack, route } from './route.js'
import { addressOf, report, Unreachable } from './source.js'
import { adviceOn, adviceOnServer, stateOf } from './state.js'
import { Audit } from './views/audit.js'
import { Compare } from './views/compare.js'
import { Config } from './views/config.js'
import { HeldOut } from './views/held-out.js'
import { Overview } from './views/overview.js'
import { Recipe } from './views/recipe.js'
import { Rollouts } from './views/rollouts.js'
import { Runs } from './views/runs.js'
import { Time } from './views/time.js'
import { Try } from './views/try.js'

const TABS = [
  { view: 'overview', key: '1', label: 'Overview', View: Overview },
  { view: 'held-out', key: 'h', label: 'Held-out', View: HeldOut },
  { view: 'rollouts', key: '2', label: 'Rollouts', View: Rollouts },
  { view: 'audit', key: '3', label: 'Audit', View: Audit },
  { view: 'time', key: '4', label: 'Time', View: Time },
  { view: 'config', key: '5', label: 'Config', View: Config },
  { view: 'recipe', key: '6', label: 'Recipe', View: Recipe },
  ...(report ? [] : [{ view: 'try', key: '7', label: 'Try it', View: Try }]),
]

function RunPage({ id }: { id: string }) {
  const { data, error } = useRuns([id])[0]!
  const isLost = error instanceof Unreachable
  const run = useMemo(
    () => data && { ...data, state: stateOf(data, report ? 'report' : isLost ? 'lost' : 'server') },
    [data, isLost],
  )
  const tab = TABS.find(({ view }) => view === route.value.view) ?? TABS[0]!
  useKeys(Object.fromEntries(TABS.map(({ view, key }) => [key, () => go(linkBack(view, id))])))
  const { findings = [] } = run?.audit ?? {}
  const planned = run?.plannedSteps ? ` of ${number(run.plannedSteps)}` : ''
  const tabs = (
    <nav class="tabs" aria-label="Views">
      {TABS.map(({ view, label }) => (
        <a key={view} class="row" href={linkBack(view, id)} aria-current={view === tab.view && 'page'}>
          {label}
          {view === 'audit' && findings[0] && <span class={`badge ${toneOf(findings[0])}`}>{findings.length}</span>}
        </a>
      ))}
      <span class="hint clipped">{visible(run?.model ?? '')}</span>
    </nav>
  )
  const status = run && (
    <>
      <StatusBadge status={run.state} />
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
  const advice = run && tab === TABS[0] && adviceOn(run)
  return (
    <Shell title={visible(id)} {...{ status, actions, tabs }}>
      {run && isLost ? <Notice {...adviceOnServer(run, location.port)} /> : <Failure error={error} />}
      {advice && <Notice {...advice} />}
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
      {cards && !only && <Runs cards={cards} isLost={error instanceof Unreachable} />}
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
