import assert from 'node:assert/strict'
import { join } from 'node:path'
import { rlvr } from '../../support/cli.js'
import { afterStep, cutShort, stepsIn } from '../../support/kills.js'
import { outcomeOf, readLines, tinyProject } from '../../support/tiny-run.js'
import { check, engineOptions, scratch, wideModel } from '../check.js'

const [STEPS, KILL_AFTER] = [20, 10]

check('a run that is killed and resumed ends as an uninterrupted one does', async (check) => {
  const options = { ...engineOptions, rank: 8, dtype: 'bfloat16', deterministic: true }
  const cwd = tinyProject(scratch(), [
    { id: 'model', options: { name: await wideModel() } },
    { id: 'engine', use: '@rlvr/plugin-engine-torch', options },
    { id: 'loss', options: { kl: 0.05 } },
    { id: 'optimizer', options: { learningRate: 0.0003 } },
    { id: 'checkpoint', options: { every: 4 } },
    { id: 'run', options: { steps: STEPS, maxTokens: 24 } },
  ])
  async function finish(out: string) {
    const { code, stderr } = await rlvr(['train', '--resume', '--out', out], { cwd })
    assert.equal(code, 0, stderr)
    for (const { from, level, msg } of readLines(cwd, out, 'log.jsonl')) {
      if (from === 'engine') check.said.push({ level, text: msg })
    }
    if (out === 'cut') assert.match(stderr, /Resuming from the checkpoint/)
    return outcomeOf(join(cwd, out))
  }
  async function killAndFinish() {
    const { signal, stderr } = await cutShort(cwd, 'cut', afterStep(KILL_AFTER))
    assert.equal(signal, 'SIGKILL', stderr)
    check.hold('steps before the kill', stepsIn(join(cwd, 'cut')), { below: STEPS })
    return finish('cut')
  }
  const [whole, cut] = await Promise.all([finish('whole'), killAndFinish()])
  check.hold('steps with a gradient', whole.metrics.filter(({ gradNorm }) => gradNorm).length, { above: STEPS / 2 })
  // The first step that differs says more than the files' digests do.
  for (const [at, step] of whole.metrics.entries()) assert.deepEqual(cut.metrics[at], step)
  assert.deepEqual(cut, whole)
})
