// `rlvr train --data FILE` and its relatives, on a tiny model. test/full has the real ones.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { train } from '@rlvr/cli'
import { expect, test } from 'vitest'
import { writeRandomModel } from './bench/scale/random-model.js'
import { rlvr } from './support/cli.js'
import { tinyModel } from './support/models.js'
import { H100, withNvidiaSmi } from './support/nvidia-smi.js'
import { scratch } from './support/scratch.js'
import { readJson, readLines } from './support/tiny-run.js'

// These recipes are for the CPU, also on a machine with a GPU.
process.env.CUDA_VISIBLE_DEVICES = ''

const SMALL = ['--model', tinyModel(), '--set', 'engine.threads=1']

function project(row: (n: number) => object, name = 'tasks.jsonl', cwd = scratch()): string {
  writeFileSync(join(cwd, name), Array.from({ length: 80 }, (_, n) => `${JSON.stringify(row(n))}\n`).join(''))
  return cwd
}

async function succeed(cwd: string, ...args: string[]) {
  const result = await rlvr([...args, '--json'], { cwd })
  expect(result.code, result.stderr).toBe(0)
  return result.lines()
}

const entry = (config, stage: number, id: string) => config.stages.at(stage).plugins.find((one) => one.id === id)
const labelled = (n: number) => ({ question: `Ticket ${n}: ${n % 2 ? 'money' : 'late'}`, answer: n % 2 ? 'a' : 'b' })
const sum = (n: number) => ({ question: `What is ${n + 13} + ${3 * n}?`, answer: 4 * n + 13 })

test('a file alone trains a better model, and the run keeps each choice with its reason', async () => {
  const cwd = project(labelled)
  const lines = await succeed(
    cwd,
    'train',
    '--data',
    'tasks.jsonl',
    '--out',
    'run',
    '--steps',
    '30',
    ...SMALL,
    '--set',
    'optimizer.learningRate=0.01',
  )
  expect(lines[0].type).toBe('recipe')
  const { before, after } = readJson(cwd, 'run/summary.json').eval
  expect(after.strict).toBeGreaterThan(before.strict + 0.25)
  const config = readJson(cwd, 'run/config.json')
  expect(config.stages.map(({ name }) => name)).toEqual(['warm-up', 'rl'])
  expect(entry(config, 0, 'verifier')).toMatchObject({
    plugin: '@rlvr/plugin-verifier-text',
    setBy: { mode: 'recipe' },
    reasons: { mode: 'The references are 2 labels.' },
  })
  for (const { setBy, reasons = {} } of config.stages.flatMap(({ plugins }) => plugins)) {
    expect(Object.keys(setBy).filter((name) => setBy[name] === 'recipe' && !reasons[name])).toEqual([])
  }
  expect(await succeed(cwd, 'eval', 'run')).toMatchObject([{ strict: after.strict }])

  const resumed = await succeed(cwd, 'train', '--data', 'tasks.jsonl', '--out', 'run', '--resume')
  expect(resumed.map(({ type }) => type)).toEqual(['summary'])

  project((n) => labelled(n + 40), 'more.jsonl', cwd)
  await succeed(cwd, 'train', '--from', 'run', '--data', 'more.jsonl', '--out', 'next', '--steps', '1')
  const next = readJson(cwd, 'next/config.json')
  for (const id of ['verifier', 'extractor', 'environment'])
    expect(entry(next, 0, id).options).toEqual(entry(config, 0, id).options)
  expect(entry(next, 0, 'data').options).toEqual({ ...entry(config, 0, 'data').options, path: 'more.jsonl' })
  expect(readJson(cwd, 'next/summary.json').eval.before.strict).toBeGreaterThan(before.strict + 0.25)

  const mistaken = await rlvr(['train', './run'], { cwd })
  expect([mistaken.code, mistaken.stderr]).toEqual([2, expect.stringContaining('rlvr train --from ./run')])
})

test('a ruinous rate hands over the starting weights, and train() returns the folder and the tests', async () => {
  const cwd = project(sum)
  const set = ['engine.threads=1', 'optimizer.learningRate=50', 'log.level=warn']
  const result = await train({ cwd, data: 'tasks.jsonl', model: tinyModel(), steps: 3, set })
  expect(result.eval!.after).toMatchObject({ strict: result.eval!.before.strict, kept: { isStart: true } })
  const texts = (name: string) => readJson(result.folder!, 'evaluations', name).replies.map(({ text }) => text)
  expect(texts(`step-00000${result.steps}-stage2-after-test.json`)).toEqual(
    texts('step-000000-stage1-before-test.json'),
  )
  const [first] = readLines(result.folder!, 'rollouts/step-000001.jsonl')
  const [, a, b] = /(\d+) \+ (\d+)/.exec(first.task.prompt)!
  expect(first.text).toBe(`${a} + ${b} = ${first.task.reference}\nAnswer: ${first.task.reference}`)
})

test('init writes a config that trains, with the flags in it, and overwrites nothing', async () => {
  const cwd = project((n) => ({ prompt: `Play ${n} \`now\` \${x}`, reference: { song: n } }))
  await succeed(cwd, 'init', 'tasks.jsonl', '--minutes', '3', '--steps', '1', ...SMALL)
  expect(readFileSync(join(cwd, 'rlvr.config.ts'), 'utf8')).toContain('// The references are JSON')
  await succeed(cwd, 'train', '--out', 'run')
  const config = readJson(cwd, 'run/config.json')
  expect(entry(config, -1, 'verifier').options).toEqual({ mode: 'json', partial: true })
  expect([entry(config, -1, 'budget').options.minutes, entry(config, -1, 'run').options.steps]).toEqual([3, 1])
  const again = await rlvr(['init', 'tasks.jsonl'], { cwd })
  expect([again.code, again.stderr]).toEqual([2, expect.stringContaining('exists already')])
})

const OWN = `import { accepted, defineVerifier, rejected } from 'rlvr'
export default defineVerifier({ name: 'own', answerKind: 'reply', verify: ({ answer }) => (RULE ? accepted() : rejected('no')) })`

test('with a verifier of your own, only the rows that show an accepted answer are taught', async () => {
  const cwd = project((n) => ({ prompt: `Say ${n}.`, reference: n % 4 === 0 ? `yes ${n}` : `rule ${n}` }))
  writeFileSync(join(cwd, 'own.ts'), OWN.replace('RULE', "answer.startsWith('yes')"))
  await succeed(
    cwd,
    'train',
    '--data',
    'tasks.jsonl',
    '--verifier',
    './own.ts',
    '--out',
    'run',
    '--steps',
    '2',
    ...SMALL,
  )
  const taught = readLines(cwd, 'run/rollouts/step-000002.jsonl')
  expect(taught.map(({ text }) => text.slice(0, 3))).toEqual(Array(8).fill('yes'))
  expect(entry(readJson(cwd, 'run/config.json'), -1, 'verifier').plugin).toBe('own')
})

test('with nothing to teach, RL starts from what the model gets right, or the command stops with the fix', async () => {
  const cwd = project((n) => ({ prompt: `Say ${n}.` }))
  const args = ['--data', 'tasks.jsonl', '--verifier', './own.ts', ...SMALL]
  writeFileSync(join(cwd, 'own.ts'), OWN.replace('RULE', 'answer.length % 2 === 0'))
  // The tiny model never ends a completion by itself.
  const lines = await succeed(
    cwd,
    'config',
    ...args,
    '--set',
    'reward.cutOff=grade',
    '--set',
    'environment.stop=["a","e"]',
  )
  expect(new Set(lines.map(({ stage }) => stage))).toEqual(new Set(['rl']))
  expect(lines.find(({ id }) => id === 'environment').reasons.system).toContain("1 example of the model's own")

  writeFileSync(join(cwd, 'own.ts'), OWN.replace('RULE', 'false'))
  const { code, stderr } = await rlvr(['train', ...args], { cwd })
  expect([code, existsSync(join(cwd, 'runs'))]).toEqual([2, false])
  expect(stderr).toMatch(/none of \d+ attempts correct under 2 prompts.*a column "completion"/s)
})

test('an ambiguous kind is said, and --verifier settles it', async () => {
  const cwd = project((n) => ({ question: `Review ${'x'.repeat(n)}`, answer: n % 5 }))
  const verifierOf = async (...more: string[]) =>
    (await succeed(cwd, 'config', '--data', 'tasks.jsonl', ...SMALL, ...more)).find(({ id }) => id === 'verifier')
  expect((await verifierOf()).reasons.mode).toMatch(/ambiguous.*--verifier number/)
  expect((await verifierOf('--verifier', 'number')).plugin).toBe('@rlvr/plugin-verifier-math')
})

test('a GPU that does not work costs one line, unless it was asked for', async () => {
  const [cwd, env] = [project(labelled), { ...withNvidiaSmi(H100), RLVR_PYTHON: 'absent-python' }]
  const config = (...more: string[]) =>
    rlvr(['config', '--data', 'tasks.jsonl', '--json', ...SMALL, ...more], { cwd, env })
  const { stderr, lines } = await config()
  expect(stderr).toMatch(/^Warning: The GPU is not used: .*absent-python could not be run.* Using the CPU instead.$/m)
  expect(lines().find(({ id }) => id === 'engine')).toMatchObject({
    plugin: '@rlvr/plugin-engine-onnx',
    reasons: { device: expect.stringContaining('absent-python'), memory: expect.stringContaining('laptop') },
  })
  const asked = await config('--set=engine.device=cuda')
  expect([asked.code, asked.stderr]).toEqual([2, expect.stringMatching(/^Error: .*absent-python/m)])
})

test('the precision follows a trial of both, unless a flag has chosen', async () => {
  const [cwd, model] = [project(labelled), scratch()]
  const sizes = { hidden_size: 256, intermediate_size: 512, num_hidden_layers: 1, vocab_size: 320 }
  writeRandomModel(model, { ...sizes, num_attention_heads: 4, num_key_value_heads: 2 })
  const engineOf = async (...more: string[]) =>
    (await succeed(cwd, 'config', '--data', 'tasks.jsonl', ...SMALL, '--model', model, ...more)).find(
      ({ id }) => id === 'engine',
    )
  const { options, reasons } = await engineOf()
  const [speed, gap] = /^int8 trains (\S+) times as fast .* by (\S+) on average/
    .exec(reasons.precision)!
    .slice(1)
    .map(Number)
  expect(gap).toBeLessThan(0.2)
  expect(speed === 1 ? ['int8', 'fp32'] : [speed > 1 ? 'int8' : 'fp32']).toContain(options.precision)
  const chosen = await engineOf('--set', 'engine.precision=int8')
  expect([chosen.options.precision, chosen.reasons.precision]).toEqual(['int8', undefined])
})

test('a named preset gets no recipe', async () => {
  const lines = await succeed(project(labelled), 'config', 'r1-zero', '--data', 'tasks.jsonl')
  expect(lines.flatMap(({ origins }) => origins)).not.toContain('recipe')
})

test.for([
  [(n: number) => ({ prompt: `Say ${n}.` }), '--set data.reference=COLUMN'],
  [(n: number) => ({ question: `Row ${n}?`, query: `SELECT a FROM t WHERE id = ${n}` }), 'verifier.database=FILE'],
] as const)('rows that cannot be checked are refused before a model is looked for: %#', async ([row, fix]) => {
  const { code, stderr } = await rlvr(['train', '--data', 'tasks.jsonl', '--model', './absent'], { cwd: project(row) })
  expect([code, stderr]).toEqual([2, expect.stringContaining(fix)])
})
