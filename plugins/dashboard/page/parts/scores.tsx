// The test before training, after each stage and at the end, with intervals.
import type { Scores } from '@rlvr/run'
import type { RunUpdate, Score } from '../../src/protocol.js'
import { type Format, number, percent, points, signed, visible } from '../format.js'
import { figureOf, measuresOf } from '../panels.js'
import { useCases } from '../queries.js'
import { link } from '../route.js'
import type { Params } from '../source.js'
import { Sheet } from './bits.js'
import { CHANGE_LOOKS } from './case.js'

export function Estimate({ score, name, format }: { score: Scores | undefined; name: string; format: Format }) {
  const [value, low, high] = [name, `${name}Low`, `${name}High`].map((key) => (score ? figureOf(score, key) : null))
  const tone = name.endsWith('Gain') && format === points && (low! > 0 ? 'up' : high! < 0 ? 'down' : '')
  return (
    <td class="estimate">
      <b class={tone || ''}>{format(value)}</b> {low !== null && <small>{`${format(low)} to ${format(high)}`}</small>}
    </td>
  )
}

export const gainFormat = (format: Format): Format => (format === percent ? points : signed)

/** From the last test before training, as the held-out view has them. */
export function testsOf(evaluations: Score[]): Score[] {
  const tests = evaluations.filter(({ split }) => split === 'test')
  return tests.slice(
    Math.max(
      0,
      tests.findLastIndex(({ when }) => when === 'before'),
    ),
  )
}

function Changes({ run }: { run: RunUpdate }) {
  const counts = new Map(useCases(run, {}).data?.counts.change)
  return (
    <div class="row controls">
      {(['fixed', 'newly-wrong'] as const).map(
        (change) =>
          counts.has(change) && (
            <a
              key={change}
              class={`badge ${CHANGE_LOOKS[change].tone}`}
              href={link('held-out', { run: run.id, change })}
            >
              {`${number(counts.get(change))} ${CHANGE_LOOKS[change].label.toLowerCase()}`}
            </a>
          ),
      )}
      <a href={link('held-out', { run: run.id })}>See the tasks</a>
    </div>
  )
}

export function ScoreTable({ run }: { run: RunUpdate }) {
  const tests = testsOf(run.evaluations)
  const newest = tests.at(-1)
  if (!newest) return null

  function row(label: string, name: string, format: Format, { domain }: Params & { domain?: string } = {}) {
    const scores = tests.map((test) => (domain === undefined ? test : test.domains?.[domain]))
    return (
      <tr key={label}>
        <th scope="row">
          <a href={link('held-out', { run: run.id, domain })}>{visible(label)}</a>
        </th>
        <td>{number(scores.at(-1)?.n)}</td>
        {scores.map((score, at) => (
          <Estimate key={at} score={score} name={name} format={format} />
        ))}
        <Estimate score={scores.at(-1)} name={`${name}Gain`} format={gainFormat(format)} />
      </tr>
    )
  }
  const { constant = tests[0]!.constant, domains = {}, metrics, strict } = newest
  const baseline =
    constant && `Always answering "${visible(constant.answer).slice(0, 40)}" scores ${percent(constant.score)}`
  return (
    <section class="card held-out">
      <header>
        <h3>Held-out test</h3>
        <span class="hint">{baseline ?? 'With 95% intervals'}</span>
        <Changes run={run} />
      </header>
      <Sheet heads={['', 'Tasks', ...tests.map(({ label }) => visible(label)), 'Paired change']}>
        {strict !== null && [row('Accuracy', 'strict', percent), row('In any format', 'lenient', percent)]}
        {Object.keys(metrics)
          .filter((name) => /^(pass|maj)@\d+$/.test(name) && !name.endsWith('@1'))
          .map((name) => row(name, name, percent))}
        {measuresOf(tests).map(([name, format]) => row(name, name, format))}
        {strict !== null &&
          Object.keys(domains).map((domain) => row(`Domain: ${domain}`, 'strict', percent, { domain }))}
      </Sheet>
    </section>
  )
}
