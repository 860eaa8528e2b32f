// What an export says about itself, and what it must not say.
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { fakeHub, REPO } from '../plugins/model-hf/test/fake-hub.js'
import { contentsOf, exportHere, runWith } from './support/exporting.js'
import { tinyAdapter, tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { readJson } from './support/tiny-run.js'

const matterOf = (card: string) => parse(card.split('---\n')[1]!)

function baseWith(folder: string, files: Record<string, string>): string {
  cpSync(tinyModel(), folder, { recursive: true })
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  return folder
}

test("a run's card has its recipe and results, and no file has a path or a secret", async () => {
  const [cwd, secret] = [join(scratch(), 'jane doe'), 'sk-0123456789abcdef']
  const withKeys = (file: string, keys: object) => ({
    [file]: JSON.stringify({ ...readJson(tinyModel(), file), ...keys }),
  })
  const name = baseWith(join(cwd, 'base'), {
    ...withKeys('config.json', { _name_or_path: 'jane/base', lineage: { parent: cwd } }),
    ...withKeys('tokenizer_config.json', { name_or_path: cwd, vocab_file: 'jane/vocab.json', token: 'hf_jane' }),
  })
  vi.stubEnv('MY_API_KEY', secret)
  onTestFinished(() => void vi.unstubAllEnvs())
  const reason = `Tuned on ${cwd}/notes, ~/jane and C:\\jane with ${secret}. <img src=x> | [a](b) and/or 0.5.`
  const run = await runWith(
    [
      { id: 'model', options: { name } },
      { id: 'environment', options: { system: `\`\`\`\n# Use ${secret}` } },
      { id: 'optimizer', options: { learningRate: 0.005 }, reason },
      { id: 'data', options: { validation: 0.1 }, reason: 'A tenth of tasks.jsonl.' },
      { id: 'checkpoint', options: { keep: 2 } },
    ],
    cwd,
  )
  const { out, read } = await exportHere(run, { format: 'gguf' })
  const merged = await exportHere(run, { merged: true, checkpoint: '1' })
  for (const [file, bytes] of [out, merged.out].flatMap((folder) => Object.entries(contentsOf(folder))))
    expect(String(bytes), file).not.toMatch(/jane|rlvr-test-|fixtures|letters\.mjs|tasks\.jsonl|sk-0123|Say \d/)

  const card = read('README.md')
  expect(matterOf(card)).toEqual({ library_name: 'gguf', pipeline_tag: 'text-generation', tags: ['rlvr'] })
  expect(card).toContain("from a local model.\n\nThe base model's license: not stated")
  expect(card).toMatch(/\| optimizer \| optimizer \| learningRate = 0.005, schedule = constant \| Tuned on \(path\)/)
  expect(card).toContain(String.raw`\<img src=x\> \| \[a\](b) and/or 0.5. |`)
  expect(card).toContain('````text\n<|im_start|>system\n```\n# Use [secret]<|im_end|>')
  const { strict, metrics } = readJson(run, 'summary.json').eval.after
  const [value, low, high] = [strict, metrics.strictLow, metrics.strictHigh].map((share) => (share * 100).toFixed(1))
  expect(card).toMatch(new RegExp(`all: 8 \\| strict accuracy \\|[^|]+\\| ${value}% \\(${low} to ${high}\\)`))
  expect(card).toMatch(/\| model.gguf \| [\d.]+ kB \|/)
  expect(merged.read('README.md')).toMatch(/weights of step 1\..*No results on test rows/s)
})

test("the base model's licence comes from its card, also offline and through a second export", async () => {
  const card = '---\nlicense: other\nlicense_name: acme-1.0\nlicense_link: LICENSE\ntags: [chat]\n---\n# Tiny\n'
  await fakeHub(baseWith(scratch(), { 'README.md': card, LICENSE: 'Be kind.' }))
  const first = await exportHere(tinyAdapter(), { model: REPO, merged: true })
  vi.stubEnv('HF_HUB_OFFLINE', '1')
  for (const { read } of [first, await exportHere(tinyAdapter(), { model: REPO }), await exportHere(first.out)]) {
    const licence = { license: 'other', license_name: 'acme-1.0', license_link: 'LICENSE' }
    expect(matterOf(read('README.md'))).toMatchObject({ ...licence, base_model: REPO, tags: ['rlvr'] })
    expect(read('LICENSE')).toBe('Be kind.')
    expect(JSON.parse(read('rlvr.json')).base).toEqual({ name: REPO })
  }
})
