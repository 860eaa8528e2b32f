// What was chosen for the run and why, and which weights came of it.
import type { RunUpdate, Setting } from '../../src/protocol.js'
import { visible } from '../format.js'
import { handoversOf } from '../handover.js'
import { Empty, Sheet } from '../parts/bits.js'
import { link } from '../route.js'

interface Decision {
  id: string
  stage: string | undefined
  reason: string
  settings: Setting[]
}

/** The settings that have a reason, gathered by it. Those for the whole run come first. */
function decisionsOf({ settings, stages }: RunUpdate): Decision[] {
  const decisions = new Map<string, Decision>()
  for (const setting of settings) {
    const { name, stage, reason } = setting
    const id = name.split('.')[0]!
    const key = JSON.stringify([id, stage, reason])
    if (reason && !decisions.get(key)?.settings.push(setting))
      decisions.set(key, { id, stage, reason, settings: [setting] })
  }
  return [...decisions.values()].sort((a, b) => stages.indexOf(a.stage!) - stages.indexOf(b.stage!))
}

function Decisions({ run }: { run: RunUpdate }) {
  const decisions = decisionsOf(run)
  if (decisions.length === 0) {
    return (
      <Empty title="This run has no recipe">
        Its options come from <a href={link('config', { run: run.id })}>its config</a>. With no config or preset,{' '}
        <code>rlvr train --data FILE</code> chooses them, and gives a reason for each.
      </Empty>
    )
  }
  return (
    <section class="card recipe" aria-label="Recipe">
      <header>
        <h3>What was chosen, and why</h3>
      </header>
      <Sheet heads={['For', 'Why', 'Option']}>
        {decisions.map(({ id, stage, reason, settings }, at) => (
          <tr key={at}>
            <th scope="row">
              {visible(id)} {stage !== undefined && <span class="badge neutral">{visible(stage)}</span>}
            </th>
            <td>{visible(reason)}</td>
            <td>
              {settings.map(({ name, value }) => (
                <code key={name}>{visible(name === id ? value : `${name.slice(id.length + 1)} = ${value}`)}</code>
              ))}
            </td>
          </tr>
        ))}
      </Sheet>
    </section>
  )
}

export function Recipe({ run }: { run: RunUpdate }) {
  const handovers = handoversOf(run)
  return (
    <>
      {handovers.length > 0 && (
        <section class="card recipe" aria-label="Weights">
          <header>
            <h3>The final weights of each stage</h3>
            <span class="hint">The last stage's weights are the trained model</span>
          </header>
          <Sheet heads={['Stage', 'Weights']}>
            {handovers.map(({ stage, text }) => (
              <tr key={stage}>
                <th scope="row">{visible(stage)}</th>
                <td>{text}</td>
              </tr>
            ))}
          </Sheet>
        </section>
      )}
      <Decisions run={run} />
    </>
  )
}
