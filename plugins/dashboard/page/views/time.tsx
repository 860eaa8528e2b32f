// Where the time goes.
import { useMemo } from 'preact/hooks'
import type { Table } from '../../src/protocol.js'
import { keysUnder, mean, sum } from '../figures.js'
import { bytes, duration, number, percent, visible } from '../format.js'
import { panelsOf, SPEED } from '../panels.js'
import { Empty, Tile } from '../parts/bits.js'
import { Chart, Charts, frameOf } from '../parts/chart.js'
import type { ShownRun } from '../state.js'

const RECENT_STEPS = 20

/** Each part's colour is that of its line, where the step's total comes first. */
const partsOf = (table: Table, prefix: string) =>
  keysUnder(table, prefix).map((key, at) => ({
    name: key.slice(prefix.length),
    seconds: sum(table.columns[key]!),
    color: at + 1,
  }))

function Shares({ title, hint, parts }: { title: string; hint: string; parts: ReturnType<typeof partsOf> }) {
  const total = sum(parts.map(({ seconds }) => seconds))
  if (total === 0) return null
  return (
    <section class="card" aria-label={title}>
      <header>
        <h3>{title}</h3>
        <span class="hint">{hint}</span>
      </header>
      <ol class="shares">
        {parts
          .toSorted((a, b) => b.seconds - a.seconds)
          .map(({ name, seconds, color }) => (
            <li key={name}>
              <span>{visible(name)}</span>
              <span class="bar">
                <i style={{ width: `${(100 * seconds) / total}%`, background: `var(--series-${color % 8})` }} />
              </span>
              <b>{percent(seconds / total)}</b>
              <span class="hint">{duration(seconds)}</span>
            </li>
          ))}
      </ol>
    </section>
  )
}

export function Time({ run: { id, table, state, plannedSteps, seconds: total } }: { run: ShownRun }) {
  const [lead, ...rest] = useMemo(() => panelsOf(table, SPEED), [table])
  if (!lead) return <Empty title="No step has finished yet" />
  const { seconds = [], elapsed = [], tokensPerSecond = [], memoryPeak = [] } = table.columns
  const recent = mean(seconds.slice(-RECENT_STEPS))
  const left = state === 'running' && plannedSteps && recent && (plannedSteps - table.steps.at(-1)!) * recent
  const frame = frameOf([table], id)
  const untilLast = elapsed.at(-1) ?? 0
  const outside = Math.max(0, (total ?? untilLast) - sum(seconds))
  const closing =
    total === undefined ? [] : [{ name: 'closing test and saving', seconds: Math.max(0, total - untilLast) }]
  return (
    <>
      <dl class="card tiles">
        {total === undefined ? (
          <Tile
            label="Elapsed"
            value={duration(untilLast)}
            note={left ? `about ${duration(left)} of steps to go` : 'up to the last step'}
          />
        ) : (
          <Tile label="Total" value={duration(total)} note="the whole run" />
        )}
        <Tile label="A step" value={duration(mean(seconds))} note="on average" />
        <Tile label="Outside the steps" value={duration(outside)} note="loading, evaluating, saving" />
        <Tile label="Sampling" value={number(mean(tokensPerSecond))} note="tokens per second" />
        <Tile label="Memory" value={bytes(memoryPeak.at(-1))} note="at its peak" />
      </dl>
      <div class="charts">
        <Shares title="By phase" hint="Inside the steps" parts={partsOf(table, 'seconds/')} />
        <Shares
          title="By plugin"
          hint="With evaluation and saving"
          parts={[...partsOf(table, 'secondsByPlugin/'), ...closing].map((part) => ({ ...part, color: 0 }))}
        />
      </div>
      <Chart panel={lead} frame={frame} height={200} isLead />
      <Charts panels={rest} frame={frame} />
    </>
  )
}
