// The Snips run in transformers.js, from a bare user message.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { needChromium } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { needSnips } from '../../support/snips.js'
import { askInChromium, askInNode, askThePage, servedExample } from '../../support/transformers-js.js'

const PRECISIONS = [
  { precision: 'q8', file: 'model_quantized.onnx', points: 3 },
  { precision: 'fp32', file: 'model.onnx', points: 1 },
]

async function exported(run: string, precision: string): Promise<string> {
  const out = join(scratch(), 'snips')
  const { code, stderr } = await rlvr(['export', run, '--format', 'onnx', '--precision', precision, '--out', out])
  expect(code, stderr).toBe(0)
  return out
}

test.for(PRECISIONS.flatMap((one) => ['Node', 'Chromium'].map((place) => ({ ...one, place }))))(
  '$precision in $place is within $points points of rlvr eval',
  async ({ precision, file, points, place }, context) => {
    const snips = await needSnips(context)
    const out = await exported(snips.folder, precision)
    // A batch lasts as long as its longest answer, so questions of a length go together.
    const asking = { questions: snips.questions.toSorted((a, b) => a.length - b.length), batch: 8 }
    const { texts, dtype } = await (place === 'Node'
      ? askInNode(out, asking)
      : askInChromium(await servedExample(needChromium(context), out), asking))
    expect(dtype).toBe(precision)
    const inOrder = snips.questions.map((question) => texts[asking.questions.indexOf(question)]!)
    const bytes = statSync(join(out, 'onnx', file)).size
    await snips.compare(`transformers.js in ${place}`, inOrder, points, { precision, bytes })
  },
)

test('the example page answers in JSON, and prints its speed', async (context) => {
  const { folder, questions } = await needSnips(context)
  const example = await servedExample(needChromium(context), await exported(folder, 'q8'))
  const start = performance.now()
  await example.page.goto(example.url)
  await example.page.getByText('Ready.').waitFor()
  const [loadSeconds, answers] = [(performance.now() - start) / 1000, [] as string[]]
  for (const question of questions.slice(0, 5)) {
    const { text, status } = await askThePage(example, question)
    expect(JSON.parse(text)).toHaveProperty('intent')
    answers.push(status)
  }
  console.log(JSON.stringify({ loadSeconds, answers }))
})
