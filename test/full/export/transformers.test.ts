// Exports in Python's transformers and PEFT, as a user would load them.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { openModel } from '@rlvr/plugin-model-hf'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { smoothAdam, unevenBatch, unevenLoss } from '../../support/compare.js'
import { exportHere, greedyOf, runWith } from '../../support/exporting.js'
import { tinyModel } from '../../support/models.js'
import { needPython } from '../../support/needs.js'
import { errors } from '../../support/parity.js'
import { askPython } from '../../support/reference.js'
import { scratch } from '../../support/scratch.js'
import { openTorch } from '../../support/torch.js'

const QUESTIONS = ['Say 7.', ' {{ "é" }} \\n {% raw %}\n', 'Sum:\n\n4 and  5']
const example = { prompt: "It's {{ 1 }}", reply: 'a\\b' }
const PROMPTS = {
  llama3: { prefill: '<think>' },
  'qwen2-spare': {
    system: 'Be brief.',
    template: 'Q: {prompt}?',
    examples: [example],
    prefill: 'So',
    stop: ['t', 'o'],
  },
  gpt2: { system: 'Be brief.', examples: [example] },
}

/** Calls for Python that use a run's exports with nothing but a question, and what they must give. */
async function bareCalls(name: keyof typeof PROMPTS) {
  const run = await runWith([
    { id: 'model', options: { name: tinyModel(name) } },
    { id: 'environment', options: PROMPTS[name] },
  ])
  const [merged, peft] = [await exportHere(run, { format: 'merged' }), await exportHere(run)]
  const replies = await greedyOf(run, QUESTIONS)
  const snippets = [merged, peft].map(({ read }) => /```python\n(.*?)\n```/s.exec(read('README.md'))![1]!)
  const [pasted] = await greedyOf(peft.out, [JSON.parse(/^question = (.*)/m.exec(snippets[0]!)![1]!)])
  const { tokenizer } = await openModel(tinyModel(name))
  const text = tokenizer.decode(pasted!.tokens.filter((id) => !tokenizer.specialIds!.includes(id)))
  if (name === 'qwen2-spare') expect(replies.some(({ tokens }) => tokens.length < 16)).toBe(true)
  return [
    {
      call: { call: 'bare', model: merged.out, questions: QUESTIONS, stops: name !== 'llama3' && name !== 'gpt2' },
      gives: { generate: replies, pipeline: replies },
    },
    ...[merged, peft].map(({ out }, at) => ({
      call: { call: 'paste', folder: out, code: snippets[at] },
      gives: `${text}\n`,
    })),
  ]
}

test("a bare question gets the run's greedy tokens, and the cards' snippets work as pasted", async (context) => {
  const python = needPython(context)
  const cases = [...(await bareCalls('llama3')), ...(await bareCalls('qwen2-spare')), ...(await bareCalls('gpt2'))]
  expect(
    await askPython(
      python,
      cases.map(({ call }) => call),
    ),
  ).toEqual(cases.map(({ gives }) => gives))
})

test('a bare adapter of a multimodal model is exported, though its weights are stored under other names', async (context) => {
  const [python, folder, found] = [needPython(context), scratch(), errors(context)]
  execFileSync(python, [join(root, 'test/python/random_models.py'), folder, tinyModel()], { stdio: 'pipe' })
  const sequences = unevenBatch(2, 30)
  const stored = { gemma3: 'language_model.model.layers', qwen3_5: 'model.language_model.layers' }
  for (const [name, layers] of Object.entries(stored)) {
    const [base, adapter] = [join(folder, name), scratch()]
    const { learner, model, close } = await openTorch(context, { rank: 2 }, base)
    await learner.update(sequences, unevenLoss, { optimizer: { ...smoothAdam, learningRate: 0.02, epsilon: 1e-8 } })
    const [ours, weights] = [await learner.score(sequences), await learner.getAdapter()]
    await model.writeAdapter(adapter, weights)
    await close()
    const query = `${layers}.1.self_attn.q_proj`
    expect(await model.weights()).toHaveProperty([`${query}.weight`])
    expect(weights.modules).not.toHaveProperty([query])

    const [peft, merged] = [await exportHere(adapter), await exportHere(adapter, { merged: true })]
    expect(merged.record.engine).toBe('@rlvr/plugin-engine-torch')
    expect(merged.record.effect).toBeGreaterThan(0.5)
    expect(merged.read('config.json')).not.toContain('bfloat16')
    expect(JSON.parse(merged.read('generation_config.json')).suppress_tokens).toHaveLength(16)
    const [byPeft, byTransformers, { pipeline }] = await askPython(python, [
      { call: 'score', model: base, adapter: peft.out, sequences },
      { call: 'score', model: merged.out, sequences },
      { call: 'bare', model: merged.out, questions: ['Say 7.'], stops: false },
    ])
    found.scores(ours, byPeft)
    found.scores(ours, byTransformers)
    const [{ tokens }] = (await greedyOf(adapter, ['Say 7.'])) as [{ tokens: number[] }]
    expect(pipeline[0].tokens.slice(0, 32)).toEqual(tokens.slice(0, 32))
    await expect(exportHere(adapter, { format: 'gguf' })).rejects.toMatchObject({ name: 'InputError' })
  }
  await found.report()
})
