import type { RunCard } from '../../src/protocol.js'
import { counted, date, number, percent, visible } from '../format.js'
import { Empty, Sheet, Sparkline, StatusBadge } from '../parts/bits.js'
import { silenceOf, toneOf } from '../parts/finding.js'
import { adjust, go, link, route } from '../route.js'
import { stateOf } from '../state.js'
import { chosenRuns } from './compare.js'

function AuditCell({ card: { id, audit } }: { card: RunCard }) {
  const { findings } = audit ?? {}
  if (!findings?.[0]) return <span class="hint">{silenceOf(audit)}</span>
  return (
    <a class={`badge ${toneOf(findings[0])}`} href={link('audit', { run: id })}>
      {counted(findings.length, 'finding')}
    </a>
  )
}

export function Runs({ cards, isLost }: { cards: RunCard[]; isLost: boolean }) {
  if (cards.length === 0) {
    return (
      <Empty title="No runs here yet">
        Start one with <code>rlvr train quickstart</code>, and it will show up.
      </Empty>
    )
  }
  const chosen = chosenRuns()
  function toggle(id: string): void {
    const ids = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]
    adjust({ runs: ids.length > 0 && JSON.stringify(ids) })
  }
  const newestFirst = cards.toSorted((a, b) => (b.created ?? '').localeCompare(a.created ?? ''))
  return (
    <section class="card runs">
      <header>
        <h3>{counted(cards.length, 'run')}</h3>
        <span class="hint">Tick two or more to compare them</span>
        <div class="row controls">
          <button
            type="button"
            class="primary"
            disabled={chosen.length < 2}
            onClick={() => go(link('compare', route.value.params))}
          >
            Compare
          </button>
        </div>
      </header>
      <Sheet heads={['Run', 'Status', 'Steps', 'Training', 'Held-out accuracy', 'Audit', 'Started']}>
        {newestFirst.map((card) => (
          <tr key={card.id}>
            <th scope="row">
              <div class="name">
                <input
                  type="checkbox"
                  aria-label={`Compare ${card.id}`}
                  checked={chosen.includes(card.id)}
                  onChange={() => toggle(card.id)}
                />
                <a href={link('overview', { run: card.id })}>{visible(card.id)}</a>
                <span class="hint">{visible(card.model?.split(/[\\/]/).at(-1) ?? '')}</span>
              </div>
            </th>
            <td>
              <StatusBadge status={stateOf(card, isLost ? 'lost' : 'server')} />
            </td>
            <td>
              {number(card.steps)} {card.plannedSteps && <span class="hint">of {number(card.plannedSteps)}</span>}
            </td>
            <td>
              <Sparkline values={card.curve} />
            </td>
            <td>
              {card.before !== null && (
                <span class="hint">
                  {percent(card.before)} {card.after === null ? 'before' : 'to'}{' '}
                </span>
              )}
              {card.after !== null && <b>{percent(card.after)}</b>}
            </td>
            <td>
              <AuditCell card={card} />
            </td>
            <td class="hint">{date(card.created)}</td>
          </tr>
        ))}
      </Sheet>
    </section>
  )
}
