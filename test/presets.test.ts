// Every preset in the repository, found by its folder.
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadPlan } from '@rlvr/cli'
import { expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { readLines } from './support/tiny-run.js'

const presets = readdirSync(join(root, 'presets')).filter((name) => existsSync(join(root, 'presets', name, 'src')))

async function needsGpu(config: string): Promise<boolean> {
  const { instances } = (await loadPlan({ config, incomplete: true })).stages[0]!
  return instances.some(({ id, options }) => id === 'engine' && options.device === 'cuda')
}
const onGpu = await Promise.all(presets.map(needsGpu))

/** The data that a preset asks its user for: the row for each number, by the id of the entry that reads it. */
const rowsFor: Record<string, Record<string, (n: number) => object>> = {
  agent: { data: (n) => ({ prompt: `Say ${n}.`, reference: String(n) }) },
  judge: {
    data: (n) => ({ prompt: `Say ${n}.`, reference: String(n), response: String(n - (n % 2)), label: n % 2 === 0 }),
  },
  'multi-domain': {
    medqa: (n) => ({
      question: `Which is dose ${n}?`,
      options: { A: 'This', B: 'That' },
      answer: 'This',
      answer_idx: 'A',
    }),
    pubmedqa: (n) => ({
      question: `Does dose ${n} work?`,
      contexts: ['It was tried.'],
      long_answer: 'It did.',
      final_decision: 'yes',
    }),
  },
}

const AGENT = `fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST',
  headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY, 'content-type': 'application/json' },
  body: JSON.stringify({ messages: [{ role: 'user', content: 'Hello' }] }),
}).then((response) => response.json()).then(({ choices }) => console.log(choices[0].message.content))`

test.for(presets)('rlvr config %s prints its entries', async (preset) => {
  const { code, stderr, lines } = await rlvr(['config', preset, '--json'], { cwd: scratch() })
  expect(code, stderr).toBe(0)
  for (const id of Object.keys(rowsFor[preset] ?? {})) expect(stderr).toContain(`${id}: option "path" is missing`)
  expect(lines().map(({ id }) => id)).toEqual(expect.arrayContaining(['run', 'model', 'engine', 'loss']))
})

test.for(presets.filter((_, at) => !onGpu[at]))('%s trains two steps of each stage on a tiny model', async (preset) => {
  const cwd = scratch()
  const set = [
    'run.prompts=2',
    'run.groupSize=2',
    'run.maxTokens=32',
    'eval.tasks=2',
    'eval.maxTokens=8',
    'engine.threads=1',
  ]
  for (const [id, rowAt] of Object.entries(rowsFor[preset] ?? {})) {
    writeFileSync(join(cwd, `${id}.jsonl`), Array.from({ length: 40 }, (_, n) => JSON.stringify(rowAt(n))).join('\n'))
    set.push(`${id}.path=${id}.jsonl`)
  }
  if (preset === 'agent') set.push(`environment.command=${JSON.stringify([process.execPath, '-e', AGENT])}`)
  const flags = ['--model', tinyModel(), '--steps', '2', '--out', 'run', ...set.flatMap((one) => ['--set', one])]
  const { code, stderr, lines } = await rlvr(['train', preset, '--json', ...flags], { cwd })
  expect(code, stderr).toBe(0)

  const { stages } = await loadPlan({ config: preset, incomplete: true })
  const metrics = readLines(cwd, 'run/metrics.jsonl')
  expect(metrics.map(({ stage }) => stage)).toEqual(stages.flatMap(({ name }) => [name, name]))
  expect(metrics.filter(({ tokens, unscorable }) => !(tokens > 0 && unscorable === 0))).toEqual([])
  expect(lines().at(-1)).toMatchObject({ type: 'summary', status: 'finished' })
  expect(existsSync(join(cwd, 'run/adapter/adapter_model.safetensors'))).toBe(true)
})
