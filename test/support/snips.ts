// The Snips recipe's run, on which each runtime is compared with `rlvr eval`.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Evaluation } from '@rlvr/core'
import { Run } from '@rlvr/run'
import { expect, type TestContext } from 'vitest'
import { root } from '../../scripts/workspace.js'
import { rlvr } from './cli.js'
import { needData, needModel } from './needs.js'
import { filesIn, train } from './recipes.js'
import { scratch } from './scratch.js'
import { readJson } from './tiny-run.js'

export interface Snips {
  folder: string
  /** The test rows, as bare user messages. */
  questions: string[]
  /** Checks a runtime's completions of those: their accuracy is within `points` of `rlvr eval`'s. */
  compare(runtime: string, texts: string[], points: number, more?: object): Promise<void>
}

/** The run that `RLVR_SNIPS_RUN` names, or one that is trained in 20 minutes and kept for the other tests. */
export async function needSnips(context: TestContext): Promise<Snips> {
  needModel(context)
  const home = join(root, '.cache/snips')
  const run = new Run(process.env.RLVR_SNIPS_RUN ?? join(home, 'run'))
  if (!process.env.RLVR_SNIPS_RUN && !existsSync(run.paths.summary)) {
    rmSync(home, { recursive: true, force: true })
    mkdirSync(home, { recursive: true })
    await train(home, 20, 0, ...filesIn(join(needData(context), 'snips')))
  }
  // The run's own evaluation may have been in int8.
  const saved = join(scratch(), 'evaluation.json')
  expect((await rlvr(['eval', run.folder, '--out', saved])).code).toBe(0)
  const { replies, strict }: Evaluation = readJson(saved)
  return {
    folder: run.folder,
    questions: replies.map(({ task }) => task.prompt as string),
    async compare(runtime, texts, points, more) {
      const file = join(scratch(), 'replies.jsonl')
      const rows = replies.map(({ task: { prompt, reference } }, at) => ({ prompt, reference, response: texts[at] }))
      writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
      const verdicts = (await rlvr(['verify', 'json', file, '--set', 'extractor.format=json', '--json'])).lines()
      const accuracy = verdicts.filter(({ verdict }) => verdict === 'accepted').length / replies.length
      const same = replies.filter(({ text }, at) => text.trim() === texts[at]?.trim()).length
      console.log(JSON.stringify({ runtime, tasks: replies.length, accuracy, eval: strict, same, ...more }))
      expect(texts.length).toBe(replies.length)
      expect(Math.abs(accuracy - strict!) * 100).toBeLessThanOrEqual(points)
    },
  }
}
