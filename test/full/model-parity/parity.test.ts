import { resolvePlan, use } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import { exportModel } from '@rlvr/plugin-export'
import modelHf from '@rlvr/plugin-model-hf'
import { expect, test } from 'vitest'
import { lossOf, optimizer } from '../../support/compare.js'
import { needModel, needPython } from '../../support/needs.js'
import { compareRealModel, sample, start } from '../../support/parity.js'
import { askPython } from '../../support/reference.js'
import { scratch } from '../../support/scratch.js'

const GPT2 = 'openai-community/gpt2'

test('GPT-2, from text to gradients', (context) => compareRealModel(context, needModel(context, GPT2)))

test.for(['HuggingFaceTB/SmolLM2-135M-Instruct', GPT2])(
  'transformers gives the greedy replies of %s, merged',
  async (name, context) => {
    const python = needPython(context)
    const ours = await start(needModel(context, name))
    const { model, learner, sampler } = ours
    const chats = ['What is 17 + 26?', 'Add these:\n\n4 and  5', 'Name a colour.'].map((content) => [
      { role: 'user', content },
    ])
    const prompts = chats.map((chat) => model.tokenizer.encode(model.tokenizer.chat?.(chat) ?? chat[0]!.content))
    async function greedy() {
      const replies = await sampler.sample(
        prompts.map((promptIds) => ({ promptIds, seeds: [0], maxTokens: 32, temperature: 0 })),
      )
      return prompts.map((promptIds, i) => ({ promptIds, tokens: replies[i]![0]!.tokens }))
    }
    const before = await greedy()
    const { sequences } = await sample(ours, prompts, 12, 1)
    await learner.update(sequences, lossOf(sequences.map(({ tokens }) => ({ dLogprobs: tokens.map(() => -1) }))), {
      optimizer,
    })
    await sampler.sync(2)
    const after = await greedy()
    expect(after).not.toEqual(before)

    const [adapter, out] = [scratch(), scratch()]
    await model.writeAdapter(adapter, await learner.getAdapter())
    const plugins = [use(modelHf, { id: 'model', options: { name } }), use(engine, { id: 'engine' })]
    const { error } = await exportModel(await resolvePlan({ plugins }), { adapter, out, merged: true })
    await context.annotate(`reloaded ${error.toExponential(1)}`)
    expect(await askPython(python, [{ call: 'greedy', model: out, chats, max_tokens: 32 }])).toEqual([after])
  },
)
