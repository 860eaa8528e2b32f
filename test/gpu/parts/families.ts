// Tiny models of other families, on all three of the engine's paths, against the CPU in fp32.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { mean, type Sequence, sequenceOf, type Tensor } from '@rlvr/core'
import { root } from '../../../scripts/workspace.js'
import { byPeftName, relativeL2, unevenBatch, unevenLoss } from '../../support/compare.js'
import { tinyModel } from '../../support/models.js'
import { type Check, check, job, type Opened, scratch, together } from '../check.js'
import { BOUNDS, DTYPES, randomizeAdapter } from './parity/bounds.js'

const NO_KERNELS = /falling back to its reference PyTorch implementation/
/** With the warning that each may give. */
const FAMILIES: Record<string, RegExp | undefined> = {
  granite: undefined,
  mixtral: /CUDA graphs are off.*synchronizing/,
  opt: undefined,
  gemma2: undefined,
  gemma4_text: undefined,
  qwen3_5_text: NO_KERNELS,
  bloom: undefined,
  lfm2: NO_KERNELS,
  mamba: NO_KERNELS,
  'openai-gpt': undefined,
}

const folder = scratch()
execFileSync(job.python, [join(root, 'test/python/random_models.py'), folder, tinyModel()], { stdio: 'pipe' })

const batch = unevenBatch(3, 60)
const requests = [batch[0]!.promptIds, [5, 6, 7], [9]].map((promptIds) => ({
  promptIds,
  maxTokens: 40,
  temperature: 1,
  ignoreStopIds: true,
}))

const meanGap = (ours: number[], theirs: number[]): number => mean(ours.map((one, at) => Math.abs(one - theirs[at]!)))

const logprobsOf = async ({ learner }: Opened, sequences: Sequence[], weights = 'policy'): Promise<number[]> =>
  (await learner.score(sequences, { weights })).flatMap(({ logprobs }) => logprobs)

async function gradientOf({ learner }: Opened): Promise<Tensor> {
  const tensors = Object.values(byPeftName(await learner.gradient(batch, unevenLoss)))
  const data = Float32Array.from(tensors.flatMap(({ data }) => [...data]))
  return { shape: [data.length], data }
}

/** Each request is sampled as a group, and streamed beside the others. */
async function drawn({ sampler }: Opened) {
  const groups = await sampler.sample(requests.map((request) => ({ ...request, seeds: [1, 2, 3] })))
  const streams = requests.map(async (request) => {
    const tokens = []
    for await (const token of sampler.stream!({ ...request, seed: 4 })) tokens.push(token)
    return [{ tokens: tokens.map(({ id }) => id), logprobs: tokens.map(({ logprob }) => logprob) }]
  })
  return { sampled: groups, streamed: await Promise.all(streams) }
}

async function compare(check: Check, family: string): Promise<void> {
  async function open(options: object): Promise<Opened> {
    const engine = await check.open(join(folder, family), options)
    // An adapter of the usual size moves OpenAI GPT's logprobs by less than bf16's bound.
    await randomizeAdapter(engine.learner, family, family === 'openai-gpt' ? 0.4 : undefined)
    return engine
  }
  const [cpu, ...engines] = await Promise.all([open({ device: 'cpu' }), ...DTYPES.map((dtype) => open({ dtype }))])
  const [logprobs, gradient] = [await logprobsOf(cpu, batch), await gradientOf(cpu)]
  check.hold('control: no adapter', meanGap(await logprobsOf(cpu, batch, 'base'), logprobs), {
    above: BOUNDS.bfloat16.mean,
  })
  for (const [at, dtype] of DTYPES.entries()) {
    const [engine, bounds] = [engines[at]!, BOUNDS[dtype]]
    check.hold(`${dtype}: scored`, meanGap(await logprobsOf(engine, batch), logprobs), { below: bounds.mean })
    check.hold(`${dtype}: gradient`, relativeL2(await gradientOf(engine), gradient), { below: bounds.gradient })
    for (const [how, groups] of Object.entries(await drawn(engine))) {
      const sequences = groups.flatMap((group, at) =>
        group.map(({ tokens }) => sequenceOf(requests[at]!.promptIds, tokens)),
      )
      const own = groups.flat().flatMap(({ logprobs }) => logprobs)
      check.hold(`${dtype}: ${how}`, meanGap(own, await logprobsOf(cpu, sequences)), { below: bounds.mean })
    }
  }
}

together(() => {
  for (const [family, warning] of Object.entries(FAMILIES)) {
    check(`${family} scores, trains, samples and streams as on the CPU`, (one) => {
      one.expected = warning
      return compare(one, family)
    })
  }
})
