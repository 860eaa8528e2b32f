// The check of a GGUF or ONNX export. test/full/export tries its rule on every family and many strengths of training.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Exporter, Runtime } from '@rlvr/core'
import { expect, test, vi } from 'vitest'
import { exportHere } from './support/exporting.js'
import { tinyAdapter, tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { exporterOf, misordering, rounding, weakened } from './support/spoilt-exporters.js'

const flags = { model: tinyModel(), format: 'gguf' }
const barelyTrained = (share: number) => weakened(tinyModel(), tinyAdapter(), share, scratch())

test('a sound file is kept, with its figures beside those of the base model', async () => {
  const exporter = exporterOf('q8', rounding(8))
  const { record, warnings, text, read } = await exportHere(tinyAdapter(), flags, { exporter })
  const [
    {
      files: [file],
      control,
    },
  ] = [record]
  expect(file).toMatchObject({ precision: 'q8', questions: 8, changed: 0, runtime: undefined })
  // Near ties do flip, so equal completions could be no criterion.
  expect(file.equal).toBeLessThan(8)
  expect(file.kept).toBeGreaterThan(0.9)
  expect(control).toMatchObject({ equal: 0, kept: 0 })
  expect(control.gap).toBeGreaterThan(20 * file.gap)
  expect(warnings).toEqual([])
  for (const report of [text, read('README.md')]) expect(report).toMatch(/q8.*rlvr, read back.*\n.*The base model/)
})

test('training that is smaller than the rounding is kept, with a warning', async () => {
  const { warnings } = await exportHere(await barelyTrained(0.008), flags, { exporter: exporterOf('q8', rounding(8)) })
  expect(warnings).toEqual([expect.stringMatching(/Rounding .* to q8 .* training only by/)])
})

const close = vi.fn(async () => {})
const running = (runtime: Partial<Runtime>): Exporter => ({
  ...exporterOf('f32'),
  run: async () => ({ name: 'a runtime', close, complete: async () => ({ tokens: [999], logprobs: [0] }), ...runtime }),
})

test.for<[string, Exporter, RegExp, number?]>([
  ['an adapter that is not merged', exporterOf('q8', rounding(8), tinyModel()), /follows the base model/, 0.1],
  ['weights in the wrong order', exporterOf('f16', misordering), /rounding explains 0.05.* Use --format merged/, 0.01],
  ['too few bits', exporterOf('q2', rounding(2)), /\(q2\).*--precision with more bits/],
  ['other prompt ids', running({ promptOf: async () => [1, 2, 3] }), /In a runtime.*other prompt ids/],
  ['tokens past the vocabulary', running({}), /tokens that its tokenizer lacks/],
])('%s is refused, and nothing is left', async ([, exporter, message, share = 1]) => {
  const folder = scratch()
  close.mockClear()
  const exporting = exportHere(await barelyTrained(share), { ...flags, out: join(folder, 'out') }, { exporter })
  await expect(exporting).rejects.toThrow(message)
  expect(readdirSync(folder)).toEqual([])
  expect(close).toHaveBeenCalledTimes((await exporter.run('', undefined as never)) ? 1 : 0)
})

test('Ctrl-C removes the draft and the merged weights', async () => {
  const [folder, stopper, sound] = [scratch(), new AbortController(), exporterOf('f32')]
  const write: Exporter['write'] = (...given) => sound.write(...given).finally(() => stopper.abort())
  const extras = { exporter: { ...sound, write }, signal: stopper.signal }
  await expect(exportHere(tinyAdapter(), { ...flags, out: folder }, extras)).rejects.toThrow(/abort/)
  expect(readdirSync(folder)).toEqual([])
})
