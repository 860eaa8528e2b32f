// The manual's example on a real model: trained, and then run unchanged against rlvr serve.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createOpenAI } from '@ai-sdk/openai'
import { mean, type Task } from '@rlvr/core'
import { verifyText } from '@rlvr/plugin-verifier-text'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { startServe } from '../../support/serve-command.js'
import { bundle, shopProject } from '../../support/shop.js'
import { readJson } from '../../support/tiny-run.js'

test('RL adds to the warm-up, and the served model does as well', async (context) => {
  needModel(context)
  const cwd = shopProject(scratch())
  const trained = await rlvr(['train', '--out', 'run', '--seed', process.env.RLVR_SEED ?? '0'], {
    cwd,
  })
  expect(trained.code, trained.stderr).toBe(0)
  const { eval: tested, seconds } = readJson(cwd, 'run/summary.json')
  const [before, warmedUp, after] = [tested.before, ...tested.stages].map(({ strict }) => strict)
  const last = readdirSync(join(cwd, 'run/evaluations')).findLast((file) => file.endsWith('after-test.json'))
  const { replies } = readJson(cwd, `run/evaluations/${last}`)

  writeFileSync(join(cwd, 'built.js'), bundle(join(cwd, 'shop/agent.ts')))
  const { answer } = await import(join(cwd, 'built.js'))
  const { url, stop } = await startServe([join(cwd, 'run')])
  const model = createOpenAI({ baseURL: url, apiKey: 'none' })('shop')
  const grading = replies.map(
    async ({ task }: { task: Task }) => verifyText(await answer(model, task.prompt), task.reference).score!,
  )
  const served = mean(await Promise.all<number>(grading).finally(stop))

  console.log(JSON.stringify({ before, warmedUp, after, served, seconds }))
  expect(after - before).toBeGreaterThanOrEqual(0.3)
  expect(after - warmedUp).toBeGreaterThanOrEqual(0.1)
  expect(Math.abs(served - after)).toBeLessThan(0.03)
})
