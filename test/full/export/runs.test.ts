// Exports of the kinds of run that the quick tests leave out.
import { cpSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { exportHere, greedyOf, runWith } from '../../support/exporting.js'
import { tinyAdapter, tinyModel } from '../../support/models.js'
import { scratch } from '../../support/scratch.js'
import { isLora, restore, stored } from '../../support/stored-runs.js'
import { readJson } from '../../support/tiny-run.js'

test.for(stored)('%s is exported in every format, and each export is asked as the run is', async (name) => {
  const { cwd, succeed } = restore(name)
  const replyOf = async (target: string) => (await succeed(['chat', target, 'Say 7.']))[0].text
  const reply = await replyOf('run')
  for (const format of [...(isLora(name) ? ['peft'] : []), 'merged', 'gguf', 'onnx']) {
    const [record] = await succeed(['export', 'run', '--format', format, '--out', format])
    expect(record).toMatchObject({ format, out: join(cwd, format), merged: format !== 'peft' })
    if (record.files) expect(record.control.questions).toBe(8)
    expect(readJson(cwd, format, 'rlvr.json').usages[0].prompt.messages).toMatchObject([{ role: 'system' }])
    expect(await replyOf(format)).toBe(reply)
  }
  const again = await rlvr(['export', 'gguf', '--out', 'again'], { cwd })
  expect(again).toMatchObject({ code: 2, stderr: expect.stringMatching(/can only be pushed/) })
})

test("--domain chooses the prompt that travels, and without it rlvr.json keeps every domain's", async () => {
  const run = await runWith([
    { id: 'usual', use: '@rlvr/plugin-env-prompt', options: { system: 'Usual.' } },
    { id: 'special', use: '@rlvr/plugin-env-prompt', options: { system: 'Special.' } },
    {
      id: 'environment',
      use: '@rlvr/plugin-env-prompt#route',
      options: { domains: { odd: 'special' }, fallback: 'usual' },
    },
  ])
  const [all, odd] = [await exportHere(run, { merged: true }), await exportHere(run, { merged: true, domain: 'odd' })]
  expect(all.read('chat_template.jinja')).toContain('Usual.')
  expect(odd.read('chat_template.jinja')).toContain('Special.')
  const expected = await greedyOf(run, ['Say 7.'], { domain: 'odd' })
  expect(await greedyOf(odd.out, ['Say 7.'])).toEqual(expected)
  expect(await greedyOf(all.out, ['Say 7.'], { domain: 'odd' })).toEqual(expected)
})

test('a template that rewrites the question cannot carry the prompt, and is refused', async () => {
  const name = scratch()
  cpSync(tinyModel(), name, { recursive: true })
  writeFileSync(join(name, 'chat_template.jinja'), '{% for m in messages %}{{ m.content | upper }}\n{% endfor %}')
  const run = await runWith([{ id: 'model', options: { name } }])
  await expect(exportHere(run, { merged: true })).rejects.toThrow(/template gives other token ids.*--format peft/)
})

test.for([1, 2])('nothing is left after %i Ctrl-C', async (presses) => {
  const cwd = scratch()
  const running = rlvr(['export', tinyAdapter(), '--model', tinyModel(), '--format', 'gguf', '--out', 'out'], { cwd })
  const hasWeights = () =>
    readdirSync(cwd, { recursive: true, encoding: 'utf8' }).some((path) => path.endsWith('.gguf'))
  await vi.waitUntil(hasWeights, { timeout: 60_000, interval: 5 })
  running.child.kill('SIGINT')
  if (presses === 2) setTimeout(() => running.child.kill('SIGINT'), 80)
  expect((await running).code).not.toBe(0)
  expect(readdirSync(cwd)).toEqual([])
})
