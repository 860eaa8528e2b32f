// Tiny models' exports in transformers.js, in Node and in Chromium.
import { get } from 'node:http'
import { loadModel } from '@rlvr/cli'
import type { Exporter, ExportSource, Extractor } from '@rlvr/core'
import { describe, expect, test } from 'vitest'
import { createExporter } from '../../../plugins/engine-onnx/src/export/exporter.js'
import { contentsOf, exportHere, greedyOf, runWith } from '../../support/exporting.js'
import { type TinyModel, tinyAdapter, tinyModel, tinyModels } from '../../support/models.js'
import { needChromium } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import {
  type Answers,
  askInChromium,
  askInNode,
  askThePage,
  runWithTransformersJs,
  servedExample,
} from '../../support/transformers-js.js'

const questions = [
  'Say 3.',
  'Hi',
  `Où est "12½ + 7"?\n\t{{ it's }} \\ 日本語 🙂\u0085 x\uFEFFy`,
  'A longer question, '.repeat(6),
]
const options = { max_new_tokens: 16 }
const PROMPT = {
  system: `Be brief. {{ 'x' }} "\\`,
  template: 'Q: {prompt} A:',
  examples: [{ prompt: 'Say 1.', reply: 'a' }],
}

const runOf = (family: TinyModel, environment: object = PROMPT): Promise<string> =>
  runWith([
    { id: 'model', options: { name: tinyModel(family) } },
    { id: 'engine', options: { adapter: tinyAdapter(family), rank: 4, alpha: 6 } },
    { id: 'environment', options: { ...environment } },
  ])

/** The run's own is a file of the tests, which a run folder may not load. */
const extractor = { extract: () => ({ answer: null }) } as unknown as Extractor

async function textsOf(target: string, asked: string[]): Promise<string[]> {
  const model = await loadModel(target, { extractor })
  const generations = await Promise.all(asked.map((question) => model.generate(question)))
  await model.close()
  return generations.map(({ text }) => text)
}

/** The library knows no stop strings, so it may go on where we have ended. */
function expectOurs({ ids }: Answers, ours: Awaited<ReturnType<typeof greedyOf>>): void {
  const expected = ours.map(({ promptIds, tokens }) => [...promptIds, ...tokens])
  expect(ids.map((row, at) => row.slice(0, expected[at]!.length))).toEqual(expected)
}

describe.for(tinyModels)('%s', (family) => {
  test('gives our prompt ids and greedy tokens from a bare user message, alone and in a batch', async (context) => {
    const run = await runOf(family)
    const [{ out }, ours] = [await exportHere(run, { format: 'onnx' }), await greedyOf(run, questions)]
    const [bare, batched] = [await askInNode(out, { questions }), await askInNode(out, { questions, batch: 4 })]
    expect(bare.dtype).toBe('fp32')
    expectOurs(bare, ours)
    expectOurs(batched, ours)
    // A row that ends early says no more while the rest of its batch goes on.
    expect(batched.texts).toEqual(bare.texts)
    expectOurs(await askInNode(out, { questions, batch: 2 }, 'previous'), ours)

    const example = await servedExample(needChromium(context), out)
    expectOurs(await askInChromium(example, { questions, batch: 4, options, loading: { dtype: 'fp32' } }), ours)
    const rounded = await askInChromium(example, { questions, options })
    expect(rounded).toEqual(await askInNode(out, { questions, options, loading: { dtype: 'q8' } }))
    expect(rounded).toEqual(await askInNode(out, { questions, options, loading: { dtype: 'q8' } }, 'previous'))
  })
})

test('external data loads in Node and in Chromium, and a single precision is the default in both', async (context) => {
  const run = await runOf('qwen3')
  const exporter = createExporter({ fileBytes: 20_000 })
  const example = (out: string) => servedExample(needChromium(context), out)
  for (const precision of ['fp32', 'q8']) {
    const { out } = await exportHere(run, { format: 'onnx', precision }, { exporter })
    expect(Object.keys(contentsOf(out)).join()).toContain('.onnx_data_1')
    const answers = await askInNode(out, { questions, options })
    expect(answers.dtype).toBe(precision)
    expect(await askInNode(out, { questions, options }, 'previous')).toEqual(answers)
    expect(await askInChromium(await example(out), { questions, options })).toEqual(answers)
    if (precision === 'fp32') expectOurs(answers, await greedyOf(run, questions))
  }
})

test.for([
  { name: 'a prefill', family: 'qwen3', environment: { prefill: '<b>"hm\n' }, isHidden: false },
  { name: 'no chat template', family: 'gpt2', environment: PROMPT, isHidden: true },
] as const)(
  "with $name and a stop string, the card's snippet and the example page give rlvr's text",
  async ({ family, environment, isHidden }, context) => {
    const unstopped = await textsOf(await runOf(family, environment), questions)
    const stop = /[^\uFFFD\s](?=.{3})/su.exec(unstopped[0]!.slice(9))![0]
    const run = await runOf(family, { ...environment, stop: [stop] })
    const ours = (await textsOf(run, questions)).map((text) => (isHidden ? text.split(stop)[0] : text))
    expect(ours[0]!.length).toBeLessThan(unstopped[0]!.length)

    // A random model never says "\nUser:", so its own stop string stands in for that hidden one.
    const real = createExporter()
    const hiding = (source: ExportSource) => ({
      ...source,
      hiddenStop: [...source.hiddenStop!, ...(isHidden ? [stop] : [])],
    })
    const exporter: Exporter = {
      ...real,
      write: (source, ...rest) => real.write(hiding(source), ...rest),
      usage: (source, files) => real.usage(hiding(source), files, questions[0]!),
    }
    const { out, read } = await exportHere(run, { format: 'onnx', precision: 'fp32' }, { exporter })
    expect(read('generation_config.json')).toMatch(isHidden ? /"hidden_stop_strings": \[\s*"\\nUser:"/ : '"prefill"')
    const [, snippet] = /```js\n(.*?)```/s.exec(read('README.md'))!
    expect(await runWithTransformersJs(snippet!, out)).toBe(`${ours[0]}\n`)

    const example = await servedExample(needChromium(context), out)
    await example.page.goto(example.url)
    for (const [at, one] of questions.entries()) expect((await askThePage(example, one)).text).toBe(ours[at])
    expect(await example.page.locator('output *').count()).toBe(0)
    expect((await askThePage(example, 'x '.repeat(5000))).status).toMatch(/The prompt has \d+ tokens.*Shorten it/)
    expect(example.elsewhere).toEqual([])
  },
)

test('the example says what is missing, and its server answers only to its own name', async (context) => {
  const { page, url, elsewhere } = await servedExample(needChromium(context), scratch())
  await page.goto(url)
  await page.getByText('Is an ONNX export in the folder "model"?').waitFor()
  expect(elsewhere).toEqual([])
  const status = new Promise((done) => get(url, { headers: { host: 'other.example' } }, (got) => done(got.statusCode)))
  expect(await status).toBe(403)
})
