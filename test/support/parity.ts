// Measures the engine's distance from transformers and PEFT.
import { join } from 'node:path'
import { Kernel, resolvePlan, type Sequence, type Tensor, type TokenScores, use } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import modelHf from '@rlvr/plugin-model-hf'
import { expect, onTestFinished, type TestContext } from 'vitest'
import { byPeftName, largestGap, lossOf, optimizer, relativeL2 } from './compare.js'
import { needPython } from './needs.js'
import { askPython } from './reference.js'
import { scratch } from './scratch.js'

const LIMITS = { logprobs: 1e-4, entropy: 1e-4, gradient: 1e-4, sampler: 1e-3, split: 1e-5 }

export async function start(name: string, options: Record<string, unknown> = {}) {
  const plugins = [use(modelHf, { options: { name } }), use(engine, { options })]
  const kernel = new Kernel(await resolvePlan({ plugins }))
  onTestFinished(() => kernel.close())
  return {
    model: await kernel.get('model'),
    learner: await kernel.get('learner'),
    sampler: await kernel.get('sampler'),
  }
}
export type Engine = Awaited<ReturnType<typeof start>>

/** Collects the worst error of each kind, and holds it to its limit. */
export function errors({ annotate }: TestContext) {
  const worst: Record<string, number> = {}
  const check = (kind: keyof typeof LIMITS, error: number, where = '') => {
    expect(error, `${kind} ${where}`).toBeLessThan(LIMITS[kind])
    worst[kind] = Math.max(worst[kind] ?? 0, error)
  }
  const report = () =>
    annotate(
      Object.entries(worst)
        .map(([kind, error]) => `${kind} ${error.toExponential(1)}`)
        .join(', '),
    )
  return {
    check,
    report,
    scores(ours: TokenScores[], theirs: TokenScores[]) {
      for (const kind of ['logprobs', 'entropy'] as const) {
        check(
          kind,
          largestGap(
            ours.map((row) => row[kind]),
            theirs.map((row) => row[kind]),
          ),
        )
      }
    },
    tensors(kind: 'gradient' | 'split', ours: Record<string, Tensor>, theirs: Record<string, Tensor>) {
      expect(Object.keys(ours).sort()).toEqual(Object.keys(theirs).sort())
      for (const [name, tensor] of Object.entries(theirs)) check(kind, relativeL2(ours[name]!, tensor), name)
    },
  }
}

/** Samples three replies to each prompt, and gives the sampler's largest gap from the learner. */
export async function sample(
  { sampler, learner }: Engine,
  prompts: number[][],
  maxTokens: number,
  temperature: number,
) {
  await sampler.sync(1)
  const requests = prompts.map((promptIds, i) => ({
    promptIds,
    seeds: [i, 10 + i, 20 + i],
    maxTokens: maxTokens - 3 * i,
    temperature,
  }))
  const groups = await sampler.sample(requests)
  const sequences: Sequence[] = groups.flatMap((group, i) =>
    group.map(({ tokens }) => ({
      promptIds: prompts[i]!,
      tokens,
      spans: [{ start: 0, end: tokens.length, version: 1 }],
    })),
  )
  const scores = await learner.score(sequences, { temperature: temperature || 1 })
  const sampled = groups.flat().flatMap(({ logprobs, entropies }) => [logprobs, entropies])
  return {
    sequences,
    gap: largestGap(
      sampled,
      scores.flatMap(({ logprobs, entropy }) => [logprobs, entropy]),
    ),
  }
}

/** A pretrained model, from messages to gradients. Its large vocabulary and outliers show what a tiny one cannot. */
export async function compareRealModel(context: TestContext, name: string) {
  const python = needPython(context)
  const found = errors(context)
  const ours = await start(name)
  const { model, learner } = ours
  const questions = ['Tom has 12 apples and buys 345 more. How many has he?', 'Qu’est-ce que 7 × 8 ? 🙂']
  const chats = questions.map((content) => [{ role: 'user', content }])
  const prompts = chats.map((messages) =>
    model.tokenizer.encode(model.tokenizer.chat?.(messages) ?? messages[0]!.content),
  )
  const derivativesFor = (sequences: Sequence[]) =>
    sequences.map(({ tokens }, i) => ({ dLogprobs: tokens.map((_, t) => Math.sin(7 * i + t)) }))

  // One update makes B non-zero.
  const first = await sample(ours, prompts, 8, 1)
  await learner.update(first.sequences, lossOf(derivativesFor(first.sequences)), { optimizer })
  const { sequences, gap } = await sample(ours, prompts, 24, 1)
  found.check('sampler', Math.max(first.gap, gap))

  const [adapter, gradient, derivatives] = [scratch(), join(scratch(), 'gradient'), derivativesFor(sequences)]
  await model.writeAdapter(adapter, await learner.getAdapter())
  const [scores, replies] = await askPython(python, [
    { call: 'score', model: name, adapter, sequences, derivatives, gradient },
    { call: 'greedy', model: name, chats, max_tokens: 1 },
  ])
  expect(prompts).toEqual(replies.map(({ promptIds }: Sequence) => promptIds))
  found.scores(await learner.score(sequences), scores)
  found.tensors(
    'gradient',
    byPeftName(await learner.gradient(sequences, lossOf(derivatives))),
    await model.readTensors(gradient),
  )
  await found.report()
}
