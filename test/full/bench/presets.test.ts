// The presets' benchmark on a tiny model, which learns nothing.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { tinyModel } from '../../support/models.js'
import { scratch } from '../../support/scratch.js'

test('it resumes after Ctrl-C, keeps a finished run, and reports a miss as a miss', async () => {
  const set = [`model.name=${tinyModel()}`, 'run.steps=12', 'run.prompts=2', 'eval.tasks=4', 'reward.patience=0']
  const args = ['presets', 'r1-zero', '--json', '--out', scratch(), ...set.flatMap((one) => ['--set', one])]
  async function bench(stopAt?: RegExp) {
    const child = spawn(process.execPath, [join(root, 'scripts/bench.js'), ...args], { detached: true })
    let [printed, said] = ['', '']
    child.stdout.on('data', (text) => (printed += text))
    child.stderr.on('data', (text) => {
      said += text
      if (stopAt?.test(text)) process.kill(-child.pid!, 'SIGINT')
    })
    const [code] = await once(child, 'close')
    return { code, said, printed }
  }
  expect(await bench(/^step +2\/12 /m)).toMatchObject({ code: 2, said: expect.stringContaining('again to carry on') })
  const resumed = await bench()
  expect(resumed.said).toMatch(/Resuming from .*\| `r1-zero` \|/s)
  expect(JSON.parse(resumed.printed).missed).toContain('`r1-zero` gains 15 points')
  const again = await bench()
  expect([again.printed, again.said.includes('== r1-zero')]).toEqual([resumed.printed, false])
})
