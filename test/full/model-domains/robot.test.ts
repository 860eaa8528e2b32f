// The real model learns in an environment of several turns. RLVR_SEED repeats it with another seed.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, type Evaluation, train } from '@rlvr/cli'
import { compare } from '@rlvr/plugin-eval'
import { expect, test } from 'vitest'
import { needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { readLines } from '../../support/tiny-run.js'

const seed = Number(process.env.RLVR_SEED ?? 0)

/** The test after each stage, and the steps' metrics. */
async function run(model: string, plugins: Entry[]) {
  const cwd = scratch()
  writeFileSync(join(cwd, 'rlvr.config.json'), JSON.stringify({ plugins }))
  const tests: Evaluation[] = []
  const recorder: Entry = {
    name: 'recorder',
    kernel: '^1.0.0',
    setup: (ctx) => void ctx.on('evaluation', (one) => void tests.push(one)),
  }
  await train({
    cwd,
    model,
    seed,
    out: 'run',
    set: ['eval.before=false'],
    extra: [{ id: 'log', remove: true }, recorder],
  })
  return { tests, steps: readLines(cwd, 'run/metrics.jsonl') }
}

test('reinforcement adds 15 points to the success of the warmed-up arm, and as long with the expert adds more', async (context) => {
  const model = needModel(context)
  const reinforced = await run(model, ['robot'])
  const [warm, after] = reinforced.tests
  const seconds = reinforced.steps.reduce((sum, step) => sum + step.seconds, 0)
  const gain = compare(warm, after)!.strict!
  console.log(JSON.stringify({ seed, tasks: after.n, seconds, gain }))

  const control = await run(model, [
    'robot#small',
    'robot#warmUp',
    { id: 'run', options: { steps: 100_000 } },
    { id: 'eval', options: { stop: { minutes: seconds / 60 } } },
  ])
  const continued = compare(warm, control.tests[0])!.strict!
  console.log(JSON.stringify({ continued, supervisedSteps: control.steps.length }))

  // The control is the same warm-up, carried on.
  const losses = ({ steps }: typeof control) => steps.slice(0, warm.step).map(({ loss }) => loss)
  expect(losses(control)).toEqual(losses(reinforced))
  expect(after.n).toBe(200)
  expect(gain.value).toBeGreaterThanOrEqual(0.15)
  expect(gain.low).toBeGreaterThan(0)
  // The manual advises the expert over the reward on the strength of this.
  expect(continued.value).toBeGreaterThanOrEqual(0.6)
  expect(compare(after, control.tests[0])!.strict!.low).toBeGreaterThan(0)
})
