import { useMemo, useState } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { endsOf, mean, stageColumnOf } from '../figures.js'
import { counted, type Format, number, percent, visible } from '../format.js'
import { handoversOf } from '../handover.js'
import {
  domainPanels,
  figureOf,
  HEALTH,
  leadPanel,
  measurePanels,
  measuresOf,
  otherPanels,
  panelsOf,
  UPDATES,
} from '../panels.js'
import { Icon, Notice, Tile } from '../parts/bits.js'
import { Chart, Charts, frameOf } from '../parts/chart.js'
import { silenceOf, titleOf, toneOf } from '../parts/finding.js'
import { ScoreTable } from '../parts/scores.js'
import { readingOf } from '../reading.js'
import { link } from '../route.js'
import type { ShownRun } from '../state.js'

function Headline({ run }: { run: RunUpdate }) {
  const { tone, title, detail } = useMemo(() => readingOf(run), [run])
  const { findings } = run.audit ?? {}
  const isClean = run.audit?.tooEarly === false
  const audit = link('audit', { run: run.id })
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
          <a class={`badge ${isClean ? 'good' : 'neutral'}`} href={audit}>
            <Icon name={isClean ? 'check' : 'neutral'} /> {silenceOf(run.audit)}
          </a>
        )}
      </div>
    </div>
  )
}

function HeldOutTile({ run: { id, table, evaluations, state } }: { run: ShownRun }) {
  // At one step, a test counts for more than a validation.
  const newest = evaluations.filter(({ step }) => step === evaluations.at(-1)?.step)
  const held = newest.findLast(({ split }) => split === 'test') ?? newest.at(-1)
  if (!held)
    return (
      <Tile label="Held-out accuracy" value="–" note={state === 'running' ? 'No evaluation yet' : 'Not evaluated'} />
    )
  const [measure] = held.strict === null ? measuresOf([held]) : []
  const [name, format] = measure ?? ['strict', percent]
  const [value, low, high] = [name, `${name}Low`, `${name}High`].map((key) => figureOf(held, key))
  const notes = [
    value === null ? 'Nothing could be scored' : low !== null && `${format(low)} to ${format(high)}`,
    held.split === 'validation' && 'on validation',
    held.step !== table.steps.at(-1) && `at step ${number(held.step)}`,
  ]
  const label = measure ? `Held-out ${name}` : 'Held-out accuracy'
  return (
    <Tile
      label={label}
      value={format(value)}
      note={notes.filter(Boolean).join(', ')}
      href={link('held-out', { run: id })}
    />
  )
}

function Tiles({ run }: { run: ShownRun }) {
  const { table } = run
  const isSupervised = mean(stageColumnOf(table, 'entropy')) === null && mean(stageColumnOf(table, 'loss')) !== null
  function trend(label: string, key: string, format: Format) {
    const values = stageColumnOf(table, key)
    const { first, last } = endsOf(values)
    const [before, now] = [mean(first), mean(last)]
    const change = values.length > last.length && before !== null ? `recently, from ${format(before)} at first` : ''
    const note = now === null && mean(values) !== null ? `none in the last ${counted(last.length, 'step')}` : change
    return <Tile key={key} label={label} value={format(now)} note={note} />
  }
  return (
    <dl class="tiles">
      <HeldOutTile run={run} />
      {isSupervised
        ? trend('Supervised loss', 'loss', number)
        : [
            table.columns.accuracy || !table.columns.reward
              ? trend('Training accuracy', 'accuracy', percent)
              : trend('Reward', 'reward', number),
            trend('Groups with variance', 'usefulGroups', percent),
            trend('Entropy', 'entropy', number),
          ]}
      {trend('Gradient norm', 'gradNorm', number)}
    </dl>
  )
}

export function Overview({ run }: { run: ShownRun }) {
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
  const handover = handoversOf(run).at(-1)
  return (
    <>
      <section class="card summary" aria-label="Summary">
        <Headline run={run} />
        <Tiles run={run} />
      </section>
      {handover?.wentBack && <Notice tone="neutral" text={`The model is not the last step's. ${handover.text}`} />}
      <Chart panel={lead} frame={frame} height={240} isLead />
      <ScoreTable run={run} />
      <Charts panels={health} frame={frame} />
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
