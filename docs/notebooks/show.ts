// Tables, plots and messages for the notebooks.
import * as Plot from '@observablehq/plot'
import { parseHTML } from 'linkedom'
import type { Host } from 'rlvr'
import { display } from 'tslab'

const { document } = parseHTML('<html><body></body></html>')

export const COLOURS = ['#0969da', '#bc4c00', '#1a7f37']

/** Prints a run's warnings in the cell, and nothing else. */
export const host: Partial<Host> = {
  reporter: { message: ({ level, text }) => level === 'warn' && console.log(`Warning: ${text}`), progress() {} },
}

export const percent = (share: number | null | undefined): string =>
  typeof share === 'number' ? `${(100 * share).toFixed(1)}%` : ''

/** The first row's keys are the columns. A cell is a text node, so a completion cannot add markup. */
export function table(rows: Record<string, unknown>[]): void {
  const columns = Object.keys(rows[0] ?? {})
  const element = document.createElement('table')
  const addRow = (tag: string, values: unknown[]): void => {
    const row = element.appendChild(document.createElement('tr'))
    for (const value of values) {
      const cell = row.appendChild(document.createElement(tag))
      cell.setAttribute('style', 'text-align: left; white-space: pre-wrap')
      cell.textContent = String(value ?? '')
    }
  }
  addRow('th', columns)
  for (const row of rows) {
    const values = columns.map((column) => row[column])
    addRow('td', values)
  }
  display.html(element.outerHTML)
}

/** Takes the options of Observable Plot, but for titles and legends, which would make it HTML in place of an image. */
export function plot(options: Record<string, unknown>): void {
  const svg = Plot.plot({ width: 720, height: 320, marginTop: 30, marginBottom: 40, ...options, document })
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg')
  svg.setAttribute('style', 'background: white; color: #1f2328; font-size: 12px')
  display.svg(svg.outerHTML)
}
