// What surrounds every view: the bar at the top, the list of keys, and a net for errors.
import type { ComponentChildren } from 'preact'
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks'
import { useKeys } from '../keys.js'
import { go, link, route } from '../route.js'
import { report } from '../source.js'
import { switchTheme } from '../theme.js'
import { Icon, Notice } from './bits.js'

export const LIST_TITLE = 'Runs'

const KEYS = [
  ['1 – 7', 'Overview, rollouts, audit, time, config, recipe, try it'],
  ['h', 'Held-out tasks'],
  ['r', 'All runs'],
  ['/', 'Search. Esc leaves the field'],
  ['j  k', 'The next and the previous group'],
  ['m', 'Rendered, plain, logprob, entropy'],
  ['p', 'The prompt that the model saw'],
  ['f', "Follow the group's task across training"],
  ['t', 'Light or dark'],
  ['?', 'This list'],
]

/** A run's files are data from outside, so one odd value must not take the whole page down. */
function Net({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary()
  useEffect(() => error && reset(), [route.value])
  if (!error) return <>{children}</>
  return (
    <Notice tone="critical" text={`This view cannot be shown. A file of the run may be damaged: ${error.message}`} />
  )
}

interface ShellProps {
  title: string
  /** Beside the title, at the right of the bar, and under it. */
  status?: ComponentChildren
  actions?: ComponentChildren
  tabs?: ComponentChildren
  children: ComponentChildren
}

export function Shell({ title, status, actions, tabs, children }: ShellProps) {
  const help = useRef<HTMLDialogElement>(null)
  const showHelp = () => help.current?.showModal()
  useKeys({ t: switchTheme, '?': showHelp, r: () => report || go(link('runs')) })
  useEffect(() => {
    document.title = `${title} · rlvr`
  }, [title])
  return (
    <>
      <header class="top">
        <div class="row bar">
          <a class="row brand" href={link(report ? 'overview' : 'runs')} title={report ? undefined : 'All runs'}>
            <Icon name="logo" /> <span>rlvr</span>
          </a>
          {!report && title !== LIST_TITLE && (
            <a class="crumb wide" href={link('runs')}>
              {LIST_TITLE}
            </a>
          )}
          <h1 class="clipped">{title}</h1>
          {status}
          <div class="row controls">
            {actions}
            <button type="button" class="quiet keys" aria-label="Keys" title="Keys (?)" onClick={showHelp}>
              <Icon name="keys" />
            </button>
            <button
              type="button"
              class="quiet"
              aria-label="Light or dark"
              title="Light or dark (t)"
              onClick={switchTheme}
            >
              <Icon name="theme" />
            </button>
          </div>
        </div>
        {tabs}
      </header>
      <main class="stack">
        <Net>{children}</Net>
      </main>
      <dialog ref={help} class="card" aria-label="Keys">
        <h2>Keys</h2>
        <dl class="facts">
          {KEYS.map(([key, meaning]) => [
            <dt key={key}>
              <kbd>{key}</kbd>
            </dt>,
            <dd key={meaning}>{meaning}</dd>,
          ])}
        </dl>
        <p class="hint">On a chart, drag to zoom, and click to open that step's rollouts.</p>
        <button type="button" onClick={() => help.current?.close()}>
          Close
        </button>
      </dialog>
    </>
  )
}
