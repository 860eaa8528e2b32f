// The test before and after training, with intervals.
import type { Scores, StoredScore } from '@rlvr/run'
import { type Format, number, percent, points, signed, visible } from '../format.js'
import { figureOf, measuresOf } from '../panels.js'
import { Sheet } from './bits.js'

export function Estimate({ score, name, format }: { score: Scores | undefined; name: string; format: Format }) {
  const [value, low, high] = [name, `${name}Low`, `${name}High`].map((key) => (score ? figureOf(score, key) : null))
  const tone = name.endsWith('Gain') && (low! > 0 ? 'up' : high! < 0 ? 'down' : '')
  return (
    <td class="estimate">
      <b class={tone || ''}>{format(value)}</b> {low !== null && <small>{`${format(low)} to ${format(high)}`}</small>}
    </td>
  )
}

export function HeldOutTable({ evaluations }: { evaluations: StoredScore[] }) {
  const tests = evaluations.filter(({ split }) => split === 'test')
  const before = tests.findLast(({ when }) => when === 'before')
  const after = tests.findLast(({ when, step }) => when !== 'before' && step >= (before?.step ?? 0))
  const newest = after ?? before
  if (!newest) return null

  const row = (
    label: string,
    name: string,
    format: Format,
    [first, second]: (Scores | undefined)[] = [before, after],
  ) => (
    <tr key={label}>
      <th scope="row">{visible(label)}</th>
      <td>{number((second ?? first)?.n)}</td>
      <Estimate score={first} name={name} format={format} />
      <Estimate score={second} name={name} format={format} />
      <Estimate score={second} name={`${name}Gain`} format={format === percent ? points : signed} />
    </tr>
  )
  const { constant, domains = {}, metrics, strict } = newest
  const baseline =
    constant && `Always answering "${visible(constant.answer).slice(0, 40)}" scores ${percent(constant.score)}`
  return (
    <section class="card held-out">
      <header>
        <h3>Held-out test</h3>
        <span class="hint">{baseline ?? 'With 95% intervals'}</span>
      </header>
      <Sheet heads={['', 'Tasks', 'Before', 'After', 'Paired change']}>
        {strict !== null && [row('Accuracy', 'strict', percent), row('In any format', 'lenient', percent)]}
        {Object.keys(metrics)
          .filter((name) => /^(pass|maj)@\d+$/.test(name) && !name.endsWith('@1'))
          .map((name) => row(name, name, percent))}
        {measuresOf(tests).map(([name, format]) => row(name, name, format))}
        {Object.keys(domains).map((name) =>
          row(`Domain: ${name}`, 'strict', percent, [before?.domains?.[name], after?.domains?.[name]]),
        )}
      </Sheet>
    </section>
  )
}
