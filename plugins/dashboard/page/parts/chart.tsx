import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import uPlot from 'uplot'
import type { Table } from '../../src/protocol.js'
import { number, visible } from '../format.js'
import type { Panel, Series } from '../panels.js'
import { dataOf, optionsOf, PALETTE_SIZE, type PlotState } from '../plot.js'
import { adjust, countOf, go, link, route } from '../route.js'
import { theme } from '../theme.js'
import { Switch } from './bits.js'

/** What the charts of a view share. */
export interface Frame extends Omit<PlotState, 'panel'> {
  /** What a click on a step does. */
  onPick?(step: number): void
}

/** The frame that the address asks for. A click opens the rollouts of `run`, if one is given. */
export function frameOf(tables: Table[], run?: string): Frame {
  const { params } = route.value
  const last = Math.max(1, ...tables.map(({ steps }) => steps.at(-1) ?? 0))
  const from = countOf(params.from) ?? 0
  const pick = (step: number) => go(link('rollouts', { run, from: Math.max(1, step), to: Math.max(1, step) }))
  return {
    range: [from, Math.max(from + 1, countOf(params.to) ?? last)],
    smooth: params.raw === undefined,
    stages: tables.length === 1 ? tables[0]!.stages : [],
    onPick: run === undefined ? undefined : pick,
  }
}

function Controls() {
  const { from, to } = route.value.params
  return (
    <div class="row controls">
      {(from ?? to) !== undefined && (
        <button type="button" onClick={() => adjust({ from: undefined, to: undefined })}>
          Show all steps
        </button>
      )}
      <Switch label="Smooth" param="raw" inverted />
    </div>
  )
}

export const Swatch = ({ color, shape = 'line' }: { color: number; shape?: string }) => (
  <i class={`swatch ${shape}`} style={{ color: `var(--series-${color % PALETTE_SIZE})` }} />
)

/** The place of the known value that is nearest to `step`. */
function nearest({ steps, values }: Series, step: number): number {
  let best = -1
  for (let at = 0; at < steps.length; at++) {
    if (values[at] !== null && (best < 0 || Math.abs(steps[at]! - step) < Math.abs(steps[best]! - step))) best = at
  }
  return best
}

function Legend({ panel: { series, format }, step }: { panel: Panel; step: number }) {
  return (
    <ul class="legend hint">
      {series.map((one) => {
        const at = nearest(one, step)
        const [low, high] = [one.marks?.low[at], one.marks?.high[at]]
        return (
          <li key={one.label} class="row" title={`Step ${number(one.steps[at])}`}>
            <Swatch color={one.color} shape={one.marks?.shape} />
            <span>{visible(one.label)}</span>
            <b>{format(one.values[at])}</b>
            {typeof low === 'number' && <small>{`${format(low)}–${format(high)}`}</small>}
          </li>
        )
      })}
    </ul>
  )
}

interface ChartProps {
  panel: Panel
  frame: Frame
  height?: number
  /** The first chart of a view has the controls for all. */
  isLead?: boolean
}

export function Chart({ panel, frame, height = 150, isLead }: ChartProps) {
  const holder = useRef<HTMLDivElement>(null)
  const plot = useRef<uPlot>(null)
  const latest = useRef({ ...frame, panel })
  latest.current = { ...frame, panel }
  const [hovered, hover] = useState<number | undefined>(undefined)
  // A canvas keeps its colours, so a new theme needs a new plot.
  const looks =
    theme.value + JSON.stringify(panel.series.map(({ label, color, steps }) => [label, color, steps.length < 12]))

  useLayoutEffect(() => {
    const element = holder.current
    if (!element) return undefined
    const options = optionsOf(() => latest.current, { hover, zoom: (from, to) => adjust({ from, to }) })
    const made = new uPlot({ ...options, width: element.clientWidth, height }, undefined, element)
    // uPlot swallows the click that ends a drag.
    made.over.addEventListener('click', ({ offsetX }) =>
      latest.current.onPick?.(Math.round(made.posToVal(offsetX, 'x'))),
    )
    const resizing = new ResizeObserver(() => {
      if (element.clientWidth !== made.width) made.setSize({ width: element.clientWidth, height })
    })
    resizing.observe(element)
    plot.current = made
    return () => {
      resizing.disconnect()
      made.destroy()
      plot.current = null
    }
  }, [looks])
  useLayoutEffect(() => plot.current?.setData(dataOf(latest.current)), [looks, panel, frame.smooth, ...frame.range])

  return (
    <figure class="card chart" aria-label={visible(panel.title)}>
      <figcaption>
        <h3>{visible(panel.title)}</h3>
        <span class="hint">{hovered === undefined ? panel.hint : `Step ${number(Math.round(hovered))}`}</span>
        {isLead && <Controls />}
      </figcaption>
      <Legend panel={panel} step={hovered ?? frame.range[1]} />
      {panel.series.length > 0 ? (
        <div ref={holder} class="plot" style={{ height: `${height}px` }} />
      ) : (
        <p class="empty">No step has finished yet.</p>
      )}
    </figure>
  )
}

export const Charts = ({ panels, frame }: { panels: Panel[]; frame: Frame }) => (
  <div class="charts">
    {panels.map((panel) => (
      <Chart key={panel.title} panel={panel} frame={frame} />
    ))}
  </div>
)
