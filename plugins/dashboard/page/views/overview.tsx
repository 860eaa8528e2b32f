import { useMemo, useState } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { endsOf, lastStageOf, mean } from '../figures.js'
import { counted, type Format, interval, number, percent, visible } from '../format.js'
import { domainPanels, HEALTH, leadPanel, measurePanels, otherPanels, panelsOf, UPDATES } from '../panels.js'
import { Icon, Tile } from '../parts/bits.js'
import { Chart, Charts, frameOf } from '../parts/chart.js'
import { titleOf, toneOf } from '../parts/finding.js'
import { HeldOutTable } from '../parts/held-out.js'
import { readingOf } from '../reading.js'
import { link } from '../route.js'

function Headline({ run }: { run: RunUpdate }) {
  const { tone, title, detail } = useMemo(() => readingOf(run), [run])
  const { id, findings } = run
  const audit = link('audit', { run: id })
  return (
    <div class="row headline">
      <span class={`sign large ${tone}`}>
        <Icon name={tone} />
      </span>
      <div>
        <h2>{title}</h2>
        <p>{visible(detail)}</p>
      </div>
      <div class="flags">
        {findings?.map((finding, at) => (
          <a key={at} class={`badge ${toneOf(finding)}`} href={audit}>
            <Icon name={toneOf(finding)} /> {titleOf(finding)}
          </a>
        ))}
        {!findings?.length && (
          <a class={`badge ${findings ? 'good' : 'neutral'}`} href={audit}>
            <Icon name={findings ? 'check' : 'neutral'} /> {findings ? 'The audit found nothing' : 'Not audited'}
          </a>
        )}
      </div>
    </div>
  )
}

function Tiles({ run: { table, evaluations } }: { run: RunUpdate }) {
  function trend(label: string, key: string, format: Format) {
    const values = lastStageOf(table, key)
    const { first, last } = endsOf(values)
    const note = values.length > last.length ? `lately, from ${format(mean(first))} at first` : ''
    return <Tile label={label} value={format(mean(last))} note={note} />
  }
  // At one step, a test counts for more than a validation.
  const scored = evaluations.filter(({ strict }) => strict !== null)
  const newest = scored.filter(({ step }) => step === scored.at(-1)?.step)
  const held = newest.findLast(({ split }) => split === 'test') ?? newest.at(-1)
  const range = held ? interval(held.metrics.strictLow, held.metrics.strictHigh) : 'No evaluation yet'
  const isOld = held && held.step !== table.steps.at(-1)
  return (
    <dl class="tiles">
      <Tile
        label="Held-out accuracy"
        value={percent(held?.strict)}
        note={isOld ? `${range}, at step ${number(held.step)}` : range}
      />
      {table.columns.accuracy || !table.columns.reward
        ? trend('Training accuracy', 'accuracy', percent)
        : trend('Reward', 'reward', number)}
      {trend('Useful groups', 'usefulGroups', percent)}
      {trend('Entropy', 'entropy', number)}
      {trend('Gradient norm', 'gradNorm', number)}
    </dl>
  )
}

export function Overview({ run }: { run: RunUpdate }) {
  const { table } = run
  const { lead, health, updates, others } = useMemo(
    () => ({
      lead: leadPanel(run),
      health: [...panelsOf(table, HEALTH), ...domainPanels(table), ...measurePanels(run)],
      updates: panelsOf(table, UPDATES),
      others: otherPanels(table),
    }),
    [run],
  )
  const [showsOthers, showOthers] = useState(false)
  const frame = frameOf([table], run.id)
  return (
    <>
      <section class="card summary" aria-label="Summary">
        <Headline run={run} />
        <Tiles run={run} />
      </section>
      <Chart panel={lead} frame={frame} height={240} isLead />
      <Charts panels={health} frame={frame} />
      <HeldOutTable evaluations={run.evaluations} />
      {updates.length > 0 && <h2 class="section">Updates</h2>}
      <Charts panels={updates} frame={frame} />
      {others.length > 0 && (
        <button type="button" class="expander" aria-expanded={showsOthers} onClick={() => showOthers(!showsOthers)}>
          {`${showsOthers ? 'Hide' : 'Show'} ${counted(others.length, 'other figure')}`}
        </button>
      )}
      {showsOthers && <Charts panels={others} frame={frame} />}
    </>
  )
}
