// Runs side by side: their results, their curves, and where their configs differ.
import { useMemo } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { differencesOf } from '../differences.js'
import { type Format, number, percent, visible } from '../format.js'
import { HEALTH, lineOf, marksOf, measuresOf, type Panel, SPEED, UPDATES } from '../panels.js'
import { Empty, Failure, OptionName, Sheet } from '../parts/bits.js'
import { Chart, Charts, frameOf, Swatch } from '../parts/chart.js'
import { Estimate, gainFormat, testsOf } from '../parts/scores.js'
import { useRuns } from '../queries.js'
import { readingOf } from '../reading.js'
import { link, route } from '../route.js'

export function chosenRuns(): string[] {
  try {
    return JSON.parse(route.value.params.runs ?? '[]').map(String)
  } catch {
    return []
  }
}

function overlaysOf(runs: RunUpdate[]): Panel[] {
  const lines = (key: string) => runs.flatMap(({ id, table }, at) => lineOf(table, key, id, at))
  const validations = (key: string) =>
    runs.flatMap(({ id, evaluations }, at) => marksOf(evaluations, 'validation', key, id, at))
  const panels: Panel[] = [
    { title: 'Training accuracy', format: percent, series: lines('accuracy') },
    { title: 'Validation accuracy', hint: 'With 95% intervals', format: percent, series: validations('strict') },
    ...measuresOf(runs.flatMap(({ evaluations }) => evaluations)).map(([title, format]) => ({
      title,
      hint: 'On validation',
      format,
      series: validations(title),
    })),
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
  const tests = runs.flatMap(({ evaluations }) => testsOf(evaluations))
  const measures = measuresOf(tests)
  const hasAccuracy = measures.length === 0 || tests.some(({ strict }) => strict !== null)
  const figures: [string, Format][] = hasAccuracy ? [['strict', percent], ...measures] : measures
  return figures.map(([name, format], place) => (
    <section key={name} class="card results" aria-label={name === 'strict' ? 'Results' : visible(name)}>
      <header>
        <h3>{`Held-out ${name === 'strict' ? 'accuracy' : visible(name)}`}</h3>
      </header>
      <Sheet heads={['Run', place === 0 ? 'Reading' : '', 'Steps', 'Before', 'After', 'Paired change']}>
        {runs.map((run, at) => {
          const test = (wanted: string) => testsOf(run.evaluations).findLast(({ when }) => when === wanted)
          const { tone, title, detail } = readingOf(run)
          return (
            <tr key={run.id}>
              <th scope="row">
                <Name id={run.id} color={at} />
              </th>
              <td>
                {place === 0 && (
                  <span class={`badge ${tone}`} title={visible(detail)}>
                    {title}
                  </span>
                )}
              </td>
              <td>{number(run.table.steps.at(-1) ?? 0)}</td>
              <Estimate score={test('before')} name={name} format={format} />
              <Estimate score={test('after')} name={name} format={format} />
              <Estimate score={test('after')} name={`${name}Gain`} format={gainFormat(format)} />
            </tr>
          )
        })}
      </Sheet>
    </section>
  ))
}

function Differences({ runs }: { runs: RunUpdate[] }) {
  const differences = differencesOf(runs)
  if (runs.length < 2) return null
  if (differences.length === 0) {
    const isKnown = runs.every(({ contents }) => contents.length > 0)
    return (
      <Empty title="These runs have the same config">
        {isKnown
          ? 'Their data, code and base model are the same too.'
          : 'They did not all record the contents of their files.'}
      </Empty>
    )
  }
  return (
    <section class="card settings" aria-label="Config differences">
      <header>
        <h3>Config differences</h3>
      </header>
      <Sheet heads={['Option', ...runs.map(({ id }, at) => <Name key={id} id={id} color={at} />)]}>
        {differences.map(([name, values]) => (
          <tr key={name}>
            <OptionName name={name} />
            {values.map((value, at) => (
              <td key={at}>
                {value === undefined ? <span class="hint">Not set</span> : <code>{visible(value)}</code>}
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
  const queries = useRuns(ids)
  const runs = queries.flatMap(({ data }) => data ?? [])
  const errors = new Map(queries.flatMap(({ error }) => (error ? [[error.message, error]] : [])))
  const [lead, ...rest] = useMemo(
    () => overlaysOf(runs),
    [queries.map(({ data }) => `${data?.id} ${data?.cursor} ${data?.evaluations.length}`).join()],
  )
  if (ids.length === 0) return <Empty title="Nothing to compare">Tick some runs in the list of runs.</Empty>
  if (queries.some(({ data, error }) => !data && !error)) return <div class="loading" />
  const frame = frameOf(runs.map(({ table }) => table))
  return (
    <>
      {[...errors].map(([message, error]) => (
        <Failure key={message} error={error} />
      ))}
      {runs.length > 0 && <Results runs={runs} />}
      <Differences runs={runs} />
      {lead && <Chart panel={lead} frame={frame} height={240} isLead />}
      <Charts panels={rest} frame={frame} />
    </>
  )
}
