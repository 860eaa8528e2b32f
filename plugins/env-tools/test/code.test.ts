import { join } from 'node:path'
import { type Entry, use } from '@rlvr/core'
import { sandbox } from '@rlvr/plugin-verifier-code'
import math from '@rlvr/plugin-verifier-math'
import { expect, test } from 'vitest'
import { needSandbox } from '../../../test/support/needs.js'
import { play } from '../../../test/support/play.js'
import { scratch } from '../../../test/support/scratch.js'
import environment, { javascript, python, typescript } from '../src/index.js'

async function run(tools: Record<string, Entry>, calls: string[], provider: Entry = sandbox) {
  const plugins = [provider, Object.values(tools), use(environment, { options: { tools: Object.keys(tools) } }), math]
  const { observations, verdict } = await play(plugins, { reference: '42' }, [...calls, '42'])
  return { results: observations.map((text) => text.slice('<result>'.length, -'</result>'.length)), verdict }
}

test('a program gives what it prints, or why it failed, and keeps nothing', async () => {
  const { results, verdict } = await run({ javascript, typescript }, [
    '<javascript>globalThis.kept = 6 * 7; console.log(kept)</javascript>',
    '<javascript>console.log("before"); kept</javascript>',
    '<typescript>\n```ts\nconst n: number = 1\nconsole.log(n)\n```\n</typescript>',
    '<javascript>1</javascript>',
  ])
  expect(results).toEqual([
    '42',
    expect.stringMatching(/^Error: the program failed\nbefore\n.*kept.*not defined/s),
    '1',
    'The program printed nothing.',
  ])
  expect(verdict.verdict).toBe('accepted')
})

test('an endless loop goes back to the model', async () => {
  const { results } = await run(
    { javascript },
    ['<javascript>for (;;);</javascript>'],
    use(sandbox, { options: { timeout: 0.5 } }),
  )
  expect(results[0]).toMatch(/^Error: the program ran out of time/)
})

test('Python runs, with its indentation', async (context) => {
  needSandbox(context)
  const { results } = await run({ python }, [
    '<python>\nfor n in (6, 7):\n    print(n)\n</python>',
    '<python>1/0</python>',
  ])
  expect(results).toEqual(['6\n7', expect.stringMatching(/^Error: the program failed\n.*ZeroDivisionError/s)])
})

test('without isolation, Python is refused at the start', async () => {
  const missing = use(sandbox, { options: { bubblewrap: join(scratch(), 'none') } })
  await expect(run({ python }, [], missing)).rejects.toThrow(/cannot run Python: .*bubblewrap/is)
})
