// The PyTorch engine on every kind of model, against transformers and PEFT run one sequence at a time.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { byPeftName, lossOf, smoothAdam, unevenBatch, unevenLoss } from '../../support/compare.js'
import { golden, tinyAdapter, tinyModel } from '../../support/models.js'
import { needPython } from '../../support/needs.js'
import { errors, sample } from '../../support/parity.js'
import { askPython } from '../../support/reference.js'
import { scratch } from '../../support/scratch.js'
import { expectStreamsAsSampled, openTorch } from '../../support/torch.js'

test.for(['llama3', 'qwen2-spare', 'qwen3', 'gpt2'] as const)('%s gives the golden values', async (name, context) => {
  const found = errors(context)
  const { sequences, cases } = golden(name)
  const { learner, model, said } = await openTorch(context, { adapter: tinyAdapter(name) }, tinyModel(name))
  expect(said).toEqual(['PyTorch on cpu in float32.'])
  for (const { temperature, derivatives, scores, gradient } of cases) {
    found.scores(await learner.score(sequences, { temperature }), scores)
    const ours = await learner.gradient(sequences, lossOf(derivatives), { temperature })
    found.tensors('gradient', byPeftName(ours), await model.readTensors(gradient))
  }
  await found.report()
})

const [SHARED, CACHED, PLAIN] = [
  /float32\.$/,
  /share its prompt \((?!.*without a cache).+\)\.$/,
  /without a cache.*\(.+\)/,
]
/**
 * What is particular about each: scaled logits, experts, dropout, windows and caps, layers of two sizes, linear attention,
 * ALiBi, convolution, recurrence.
 */
const others = {
  granite: SHARED,
  mixtral: SHARED,
  opt: SHARED,
  gemma2: CACHED,
  gemma4_text: CACHED,
  qwen3_5_text: CACHED,
  bloom: CACHED,
  lfm2: CACHED,
  mamba: CACHED,
  'openai-gpt': PLAIN,
}

test('other families sample, score and train as transformers does', async (context) => {
  const [python, folder, found] = [needPython(context), scratch(), errors(context)]
  execFileSync(python, [join(root, 'test/python/random_models.py'), folder, tinyModel()], { stdio: 'pipe' })
  const sequences = unevenBatch(2, 30)
  const [calls, checks] = [[], []] as [Parameters<typeof askPython>[1], ((theirs: never) => Promise<void>)[]]
  for (const [name, path] of Object.entries(others)) {
    // PEFT adapts no other module of a Mamba layer.
    const options = { rank: 2, recompute: true, ...(name === 'mamba' && { targets: ['in_proj', 'x_proj'] }) }
    const engine = await openTorch(context, options, join(folder, name))
    const { learner, model, said } = engine
    expect.soft(said.at(-1), name).toMatch(path)
    if (name === 'qwen3_5_text') expect(said.join()).toMatch(/`flash-linear-attention` is .*not installed/)
    await learner.update(sequences, unevenLoss, { optimizer: { ...smoothAdam, epsilon: 1e-8 } })
    found.check('sampler', (await sample(engine, [sequences[0]!.promptIds, [5, 6, 7], [9]], 20, 0.8)).gap, name)
    await expectStreamsAsSampled(engine, name)

    const scores = await learner.score(sequences)
    const derivatives = scores.map(unevenLoss).map(({ dLogprobs, dEntropy }) => ({ dLogprobs, dEntropy }))
    const ours = byPeftName(await learner.gradient(sequences, unevenLoss))
    const [adapter, gradient] = [join(folder, name, 'adapter'), join(folder, name, 'gradient')]
    await model.writeAdapter(adapter, await learner.getAdapter())
    await engine.close()
    calls.push({ call: 'score', model: model.name, adapter, sequences, derivatives, gradient })
    checks.push(async (theirs) => {
      found.scores(scores, theirs)
      found.tensors('gradient', ours, await model.readTensors(gradient))
    })
  }
  for (const [at, theirs] of (await askPython(python, calls)).entries()) await checks[at]!(theirs as never)
  await found.report()
})

test.for<[object, RegExp]>([
  [{ targets: ['query'] }, /no linear module "query".*self_attn.q_proj/],
  [{ device: 'gpu' }, /"gpu" is not a PyTorch device/],
  [{ device: 'xpu' }, /finds no such device.*engine.device=cpu/],
])('%j is refused', async ([options, message], context) => {
  await expect(openTorch(context, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
})
