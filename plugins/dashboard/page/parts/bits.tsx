// Small pieces that several views use.
import type { ComponentChildren } from 'preact'
import { visible } from '../format.js'
import { adjust, route } from '../route.js'
import { Unreachable } from '../source.js'
import type { Advice, State } from '../state.js'

const ICONS = {
  good: 'M4 16l5-5 4 3 7-8M15 6h5v5',
  warning: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  critical: 'M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM12 8v5M12 16.3v.1',
  neutral: 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 8v.1',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  theme: 'M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z',
  keys: 'M3 6h18v12H3zM7 10h.1M10.3 10h.1M13.6 10h.1M17 10h.1M8 14h8',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  logo: 'M6 16l4-4 3 2 5-6',
}

export const Icon = ({ name }: { name: keyof typeof ICONS }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
)

const STATUSES: Record<State, [tone: string, label: string]> = {
  running: ['live', 'Running'],
  paused: ['warning', 'Paused'],
  silent: ['warning', 'No signal'],
  unknown: ['warning', 'No contact'],
  snapshot: ['neutral', 'Unfinished'],
  finished: ['neutral', 'Finished'],
  interrupted: ['warning', 'Interrupted'],
  failed: ['critical', 'Failed'],
  crashed: ['critical', 'Crashed'],
}

export const StatusBadge = ({ status }: { status: State }) => (
  <span class={`badge status ${STATUSES[status][0]}`}>{STATUSES[status][1]}</span>
)

export const Notice = ({ tone = 'warning', text, command }: Partial<Advice> & { text: string }) => (
  <p class={`notice ${tone}`} role="status">
    <Icon name={tone} />
    <span>
      {visible(text)} {command && <code>{visible(command)}</code>}
    </span>
  </p>
)

/** A server that is gone is no fault of the run. */
export const Failure = ({ error }: { error: Error | null }) =>
  error && <Notice tone={error instanceof Unreachable ? 'neutral' : 'critical'} text={error.message} />

const MOST_PROBLEMS = 3

export const Problems = ({ problems }: { problems: string[] }) => (
  <>
    {problems.slice(0, MOST_PROBLEMS).map((text) => (
      <Notice key={text} text={text} />
    ))}
    {problems.length > MOST_PROBLEMS && <Notice text={`And ${problems.length - MOST_PROBLEMS} more like these.`} />}
  </>
)

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="card empty">
    <h3>{title}</h3>
    {children && <p>{children}</p>}
  </div>
)

/** A box that sets or clears a parameter of the address. `inverted` ticks it while the parameter is absent. */
export function Switch({ label, param, inverted = false }: { label: string; param: string; inverted?: boolean }) {
  const isSet = !!route.value.params[param]
  return (
    <label class="row switch">
      <input type="checkbox" checked={isSet !== inverted} onChange={() => adjust({ [param]: !isSet })} /> {label}
    </label>
  )
}

export const Tile = ({ label, value, note, href }: { label: string; value: string; note?: string; href?: string }) => (
  <div class="tile hint">
    <dt>{href ? <a href={href}>{visible(label)}</a> : visible(label)}</dt>
    <dd>
      <b>{value}</b>
      <span>{note}</span>
    </dd>
  </div>
)

export const Details = ({ label, value }: { label: string; value: object | undefined }) =>
  value && Object.keys(value).length > 0 ? (
    <details>
      <summary class="hint">{label}</summary>
      <pre>{visible(JSON.stringify(value, null, 2))}</pre>
    </details>
  ) : null

export function Sparkline({ values }: { values: number[] }) {
  const [low, high] = [Math.min(0, ...values), Math.max(1e-9, ...values)]
  const points = values.map(
    (value, at) => `${(at / (values.length - 1)) * 100},${26 - ((value - low) / (high - low)) * 24}`,
  )
  return (
    <svg class="sparkline" viewBox="0 0 100 28" aria-hidden="true">
      {values.length > 1 && <polyline points={points.join(' ')} />}
    </svg>
  )
}

/** An option's name, which may break after each dot. */
export const OptionName = ({ name, stage }: { name: string; stage?: string | undefined }) => (
  <th scope="row">
    {visible(name)
      .split(/(?<=\.)/)
      .flatMap((part, at) => [part, <wbr key={at} />])}
    {stage !== undefined && <span class="badge neutral stage">{visible(stage)}</span>}
  </th>
)

/** A table that scrolls sideways where it does not fit. */
export const Sheet = ({ heads, children }: { heads: ComponentChildren[]; children: ComponentChildren }) => (
  <div class="sheet">
    <table>
      <thead>
        <tr>
          {heads.map((head, at) => (
            <th key={at} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
)
