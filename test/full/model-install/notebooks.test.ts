import { expect, test } from 'vitest'
import { execute, notebooks, setUp } from '../../../docs/notebooks/run.js'
import { needModel, needPython } from '../../support/needs.js'

let python: string | undefined

// They run in order: the last reads the run that the one before it makes.
test.for(notebooks)('%s runs, and draws a plot and a table', (name, context) => {
  needPython(context)
  needModel(context)
  python ??= setUp()
  const notebook = execute(python, name)
  expect(notebook).toContain('image/svg+xml')
  expect(notebook).toContain('<table>')
  // The kernel reports errors and warnings there.
  expect(notebook).not.toContain('"name": "stderr"')
  expect(notebook).not.toMatch(/\b(NaN|undefined)\b(?=[^"]*<\/)/)
})
