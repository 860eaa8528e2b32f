// Runs the commands and the Python that test/docs-samples.test.ts only checks.
import { test } from 'vitest'
import { FIRST_PAGES, follow } from '../../docs/follow.js'
import { pages, samplesOf } from '../../docs/markdown.js'
import { needPython, needSandbox } from '../../support/needs.js'

test.for(pages.filter((page) => !FIRST_PAGES.includes(page)))('the samples of %s run', (page, context) => {
  const samples = samplesOf(page).filter(({ mark }) => !mark)
  const says = (pattern: RegExp) => samples.some(({ language, code }) => pattern.test(`${language}\n${code}`))
  if (says(/^rlvr \w+ code\b/m)) needSandbox(context)
  return follow(page, { commands: true, python: says(/^python\n|--engine torch/) ? needPython(context) : undefined })
})
