// Both sides of the check's rule, on every family, from a run that has hardly begun to one that changed much.
import { expect, test } from 'vitest'
import { exportHere } from '../../support/exporting.js'
import { tinyAdapter, tinyModel, tinyModels } from '../../support/models.js'
import { scratch } from '../../support/scratch.js'
import { exporterOf, misordering, rounding, weakened } from '../../support/spoilt-exporters.js'

test.for(tinyModels)('%s: no sound export is refused', async (name) => {
  const model = tinyModel(name)
  for (const share of [1e-4, 0.003, 0.02, 0.2, 1]) {
    const adapter = await weakened(model, tinyAdapter(name), share, scratch())
    const exports = [
      await exportHere(adapter, { model, format: 'gguf', precision: 'q8_0' }),
      await exportHere(adapter, { model, format: 'onnx' }),
    ]
    // Four bits do destroy these deeper random models, so that export is not a sound one.
    if (name !== 'lfm2' && name !== 'smollm3')
      exports.push(await exportHere(adapter, { model, format: 'gguf' }, { exporter: exporterOf('q4', rounding(4)) }))
    for (const { record, warnings } of exports) {
      for (const { precision, changed, gap, change } of record.files) {
        console.log(JSON.stringify({ name, share, precision, changed, gap, change }))
        if (change < gap) expect(warnings.join()).toMatch(/Rounding|hardly changes/)
      }
    }
  }
})

test.for(tinyModels)('%s: every spoilt export is refused', async (name) => {
  const model = tinyModel(name)
  const cases = [
    ...[0.01, 0.1, 1].map((share) => [exporterOf('f32', undefined, model), share, /follows the base/] as const),
    ...[0.2, 1].map((share) => [exporterOf('q8', rounding(8), model), share, /follows the base/] as const),
    ...[0.003, 1].map((share) => [exporterOf('q8', misordering), share, /not kept/] as const),
    [exporterOf('q2', rounding(2)), 1, /more bits/] as const,
  ]
  for (const [exporter, share, message] of cases) {
    const adapter = await weakened(model, tinyAdapter(name), share, scratch())
    const outcome = await exportHere(adapter, { model, format: 'gguf' }, { exporter }).then(
      ({ text }) => text,
      (error: Error) => error.message,
    )
    expect.soft(outcome, `at ${share}`).toMatch(message)
  }
})
