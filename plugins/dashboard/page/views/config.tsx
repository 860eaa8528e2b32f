import type { RunUpdate } from '../../src/protocol.js'
import { visible } from '../format.js'
import { Empty, OptionName, Sheet, Switch } from '../parts/bits.js'
import { route } from '../route.js'

export function Config({ run: { settings } }: { run: RunUpdate }) {
  if (settings.length === 0) return <Empty title="The run's config could not be read" />
  return (
    <section class="card settings config">
      <header>
        <h3>Plugins and options</h3>
        <div class="row controls">
          <Switch label="Show defaults" param="defaults" />
        </div>
      </header>
      <Sheet heads={['Name', 'Value', 'Set by']}>
        {settings
          .filter(({ origin }) => route.value.params.defaults || origin !== undefined)
          .map(({ name, stage, value, origin }) => (
            <tr key={`${name} ${stage}`} class={name.includes('.') ? '' : 'plugin'}>
              <OptionName name={name} stage={stage} />
              <td>
                <code>{visible(value)}</code>
              </td>
              <td class="hint">{visible(origin ?? 'default')}</td>
            </tr>
          ))}
      </Sheet>
    </section>
  )
}
