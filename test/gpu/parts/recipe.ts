import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rlvr } from '../../support/cli.js'
import { readJson, readLines } from '../../support/tiny-run.js'
import { check, job, scratch, wideModel } from '../check.js'

const MINUTES = 7
const row = (n: number) => ({ question: `Ticket ${n}: ${n % 2 ? 'money' : 'late'}`, answer: n % 2 ? 'a' : 'b' })

check('a recipe chooses the GPU by itself, and its run learns in time', async (check) => {
  const cwd = scratch()
  writeFileSync(join(cwd, 'tasks.jsonl'), Array.from({ length: 400 }, (_, n) => JSON.stringify(row(n))).join('\n'))
  // A rehearsal has no card to find, so it names the engine.
  const rehearsal = job.device === 'cpu' ? ['--engine=torch', '--set=engine.device=cpu', '--steps=40'] : []
  const flags = [`--model=${await wideModel()}`, `--minutes=${MINUTES}`, '--set=engine.memory=2048', ...rehearsal]
  const began = performance.now()
  const { code, stdout, stderr } = await rlvr(['train', '--data=tasks.jsonl', '--out=run', ...flags], { cwd })
  console.log(stdout.replace(/^step .*\n/gm, '') + stderr)
  assert.equal(code, 0, stderr)
  check.hold('minutes', (performance.now() - began) / 60_000, { below: MINUTES })

  const { stages } = readJson(cwd, 'run/config.json')
  const entry = (id: string) => stages.at(-1).plugins.find((one: { id: string }) => one.id === id)
  assert.equal(entry('engine').plugin, '@rlvr/plugin-engine-torch')
  if (job.device === 'cuda') assert.match(entry('engine').reasons.device, /^PyTorch computes on /)
  for (const { from, level, msg } of readLines(cwd, 'run/log.jsonl')) {
    if (from === 'engine') check.said.push({ level, text: msg })
  }
  const { steps, eval: tests } = readJson(cwd, 'run/summary.json')
  Object.assign(check.figures, { steps, 'seconds for the recipe': entry('budget').options.spent })
  // Chance is 0.5.
  check.hold('last accuracy', tests.after.strict, { above: 0.8 })
})
