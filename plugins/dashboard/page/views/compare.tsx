// Runs side by side: their results, their curves, and where their configs differ.
import { useMemo } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { number, percent, points, visible } from '../format.js'
import { HEALTH, lineOf, marksOf, type Panel, SPEED, UPDATES } from '../panels.js'
import { Empty, Failure, OptionName, Sheet } from '../parts/bits.js'
import { Chart, Charts, frameOf, Swatch } from '../parts/chart.js'
import { Estimate } from '../parts/held-out.js'
import { useRuns } from '../queries.js'
import { readingOf } from '../reading.js'
import { link, route } from '../route.js'

/** Every run has a folder of its own, so these tell nothing. */
const ALWAYS_DIFFERENT = /(^|: )run\.(out|resume)$/

export function chosenRuns(): string[] {
  try {
    return JSON.parse(route.value.params.runs ?? '[]').map(String)
  } catch {
    return []
  }
}

function overlaysOf(runs: RunUpdate[]): Panel[] {
  const lines = (key: string) => runs.flatMap(({ id, table }, at) => lineOf(table, key, id, at))
  const validations = runs.flatMap(({ id, evaluations }, at) => marksOf(evaluations, 'validation', 'strict', id, at))
  const panels: Panel[] = [
    { title: 'Training accuracy', format: percent, series: lines('accuracy') },
    { title: 'Validation accuracy', hint: 'With 95% intervals', format: percent, series: validations },
    ...[...HEALTH, ...UPDATES, ...SPEED].map(({ title, format, keys }) => {
      const [key, hint] = Object.entries(keys)[0]!
      return { title, hint, format, series: lines(key) }
    }),
  ]
  return panels.filter(({ series }) => series.length > 0)
}

const Name = ({ id, color }: { id: string; color: number }) => (
  <a class="row run-name" href={link('overview', { run: id })}>
    <Swatch color={color} /> {visible(id)}
  </a>
)

function Results({ runs }: { runs: RunUpdate[] }) {
  return (
    <section class="card results" aria-label="Results">
      <Sheet heads={['Run', 'Reading', 'Steps', 'Held-out before', 'Held-out after', 'Paired change']}>
        {runs.map((run, at) => {
          const test = (wanted: string) =>
            run.evaluations.findLast(({ split, when }) => split === 'test' && when === wanted)
          const { tone, title, detail } = readingOf(run)
          return (
            <tr key={run.id}>
              <th scope="row">
                <Name id={run.id} color={at} />
              </th>
              <td>
                <span class={`badge ${tone}`} title={visible(detail)}>
                  {title}
                </span>
              </td>
              <td>{number(run.table.steps.at(-1) ?? 0)}</td>
              <Estimate score={test('before')} name="strict" format={percent} />
              <Estimate score={test('after')} name="strict" format={percent} />
              <Estimate score={test('after')} name="strictGain" format={points} />
            </tr>
          )
        })}
      </Sheet>
    </section>
  )
}

function Differences({ runs }: { runs: RunUpdate[] }) {
  const configs = runs.map(({ settings }) => new Map(settings.map(({ name, value }) => [name, value])))
  const names = [...new Set(configs.flatMap((config) => [...config.keys()]))].filter(
    (name) => !ALWAYS_DIFFERENT.test(name) && new Set(configs.map((config) => config.get(name))).size > 1,
  )
  if (names.length === 0) return <Empty title="These runs have the same config" />
  return (
    <section class="card settings" aria-label="Config differences">
      <header>
        <h3>Config differences</h3>
      </header>
      <Sheet heads={['Option', ...runs.map(({ id }, at) => <Name key={id} id={id} color={at} />)]}>
        {names.map((name) => (
          <tr key={name}>
            <OptionName name={name} />
            {configs.map((config, at) => (
              <td key={at}>
                {config.has(name) ? <code>{visible(config.get(name))}</code> : <span class="hint">Not set</span>}
              </td>
            ))}
          </tr>
        ))}
      </Sheet>
    </section>
  )
}

export function Compare() {
  const ids = chosenRuns()
  const { data: runs, error } = useRuns(ids)
  const [lead, ...rest] = useMemo(() => overlaysOf(runs), [runs])
  if (ids.length === 0) return <Empty title="Nothing to compare">Tick some runs in the list of runs.</Empty>
  if (runs.length === 0) return error ? <Failure error={error} /> : <div class="loading" />
  const frame = frameOf(runs.map(({ table }) => table))
  return (
    <>
      <Failure error={error} />
      <Results runs={runs} />
      <Differences runs={runs} />
      {lead && <Chart panel={lead} frame={frame} height={240} isLead />}
      <Charts panels={rest} frame={frame} />
    </>
  )
}
