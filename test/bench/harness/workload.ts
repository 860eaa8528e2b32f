// GRPO steps of a fixed size, through the real loop, with nothing that an engine could skip.
import { loadPlan } from '@rlvr/cli'
import {
  createRandom,
  definePlugin,
  episodesOf,
  InputError,
  runPlan,
  type SampleRequest,
  type StepReport,
  type Tokenizer,
} from '@rlvr/core'
import type { StepShape } from './arithmetic.js'
import { now, ourPeakBytes } from './measure.js'

export const LORA = { rank: 16, alpha: 32 }
export const ADAM = { learningRate: 1e-5, beta1: 0.9, beta2: 0.999, epsilon: 1e-8, weightDecay: 0, maxGradNorm: 1 }
/** Trying every token of a large vocabulary would take long. */
const WORDS = 2000

export interface Prompt {
  text: string
  ids: number[]
}

export interface OurStep {
  seconds: number
  sample: number
  update: number
  /** Of each reply, in tokens. */
  lengths: number[]
  peakBytes: number
  /** What the engine itself reports, which on a GPU is not all in the processes' memory. */
  enginePeakBytes: number
}

export interface Workload {
  model: string
  engine: string
  /** `ID.OPTION=VALUE` */
  set: string[]
  shape: StepShape
  /** For each step. */
  prompts: Prompt[][]
  /** Whether a reply may end before the cap. */
  uneven?: boolean
  /** Not counted in our memory. */
  peerPids?: (number | undefined)[]
  /** Runs with the clock stopped. */
  afterStep?(step: OurStep): Promise<void> | void
}

/** Prompts of random one-token words. No two in a step start alike, so no prefix can be shared. */
export function randomPrompts(
  tokenizer: Tokenizer,
  shape: Pick<StepShape, 'prompts' | 'promptTokens'>,
  steps: number,
): Prompt[][] {
  const words: { id: number; text: string }[] = []
  for (let id = 0; id < tokenizer.size && words.length < Math.max(WORDS, shape.prompts); id++) {
    const text = tokenizer.decode([id])
    if (/^ [a-z]+$/.test(text) && tokenizer.encode(text).join() === String(id)) words.push({ id, text })
  }
  if (words.length < shape.prompts) {
    throw new InputError(`The tokenizer has only ${words.length} one-token words. Use no more prompts than that.`)
  }
  const random = createRandom(0)
  return Array.from({ length: steps }, () =>
    words.slice(0, shape.prompts).map((first) => {
      const all = [first, ...Array.from({ length: shape.promptTokens - 1 }, () => random.pick(words))]
      return { text: all.map(({ text }) => text).join(''), ids: all.map(({ id }) => id) }
    }),
  )
}

/** Under this reward no group is tied. */
export const rewardAt = (index: number): number => index % 2

/** Every reply runs to the cap, as `min_new_tokens` makes TRL's. */
const fullLength = definePlugin({
  name: 'full-length',
  kernel: '^1.0.0',
  lifetime: 'run',
  provides: ['sampler'],
  requires: [{ kind: 'sampler', id: 'engine' }],
  setup(ctx) {
    const sampler = ctx.get('sampler', 'engine')
    const endless = (request: SampleRequest): SampleRequest => ({ ...request, ignoreStopIds: true })
    ctx.provide('sampler', {
      ...sampler,
      contextLength: sampler.contextLength,
      sync: (version) => sampler.sync(version),
      sample: (requests, options) => sampler.sample(requests.map(endless), options),
    })
  },
})

function checkWhole({ batch, updates }: StepReport, { shape, uneven }: Workload): void {
  const whole = episodesOf(batch).filter(
    ({ promptIds, tokens, stop, advantage }) =>
      promptIds.length === shape.promptTokens &&
      (tokens.length === shape.replyTokens || (uneven && stop === 'end')) &&
      advantage !== 0,
  )
  if (whole.length !== shape.prompts * shape.groupSize || updates.length !== 1 || !updates[0]!.applied) {
    throw new Error('The step was not whole: a reply was short, a group was tied, or the update was skipped.')
  }
}

export async function runWorkload(workload: Workload): Promise<OurStep[]> {
  const { shape, peerPids, afterStep } = workload
  const prompts = workload.prompts.flat()
  const taken: OurStep[] = []
  const tasks = definePlugin({
    name: 'workload',
    kernel: '^1.0.0',
    provides: ['dataset', 'environment', 'reward'],
    requires: ['learner'],
    setup(ctx) {
      const learner = ctx.get('learner')
      const waiting = prompts.map(({ text }, at) => ({ id: String(at), prompt: text }))
      ctx.provide('dataset', { take: (count) => waiting.splice(0, count), heldOut: () => [] })
      ctx.provide('environment', {
        reset: ({ id }) => ({ promptIds: prompts[Number(id)]!.ids, step: () => ({ done: true }) }),
      })
      ctx.provide('reward', {
        score: ({ episodes }) => episodes.map(({ index }) => ({ total: rewardAt(index), parts: {}, confidence: 1 })),
      })
      let began = 0
      ctx.on('stageStart', () => {
        began = now()
      })
      ctx.on('stepEnd', async (report) => {
        const seconds = now() - began
        checkWhole(report, workload)
        const { sample = 0, update = 0 } = report.seconds
        const peakBytes = await ourPeakBytes(learner, peerPids)
        const lengths = episodesOf(report.batch).map(({ tokens }) => tokens.length)
        const step = { seconds, sample, update, lengths, peakBytes, enginePeakBytes: (await learner.memory()).peak }
        taken.push(step)
        await afterStep?.(step)
        began = now()
      })
    },
  })
  const plugins = [
    { use: '@rlvr/plugin-model-hf', id: 'model', options: { name: workload.model } },
    { use: `@rlvr/plugin-engine-${workload.engine}`, id: 'engine', options: LORA },
    { use: '@rlvr/plugin-optimizer', id: 'optimizer', options: ADAM },
    '@rlvr/plugin-grpo',
    ...(workload.uneven ? [] : [fullLength]),
    tasks,
  ]
  const settings = { prompts: shape.prompts, groupSize: shape.groupSize, maxTokens: shape.replyTokens }
  await runPlan(await loadPlan({ config: { plugins, steps: workload.prompts.length, ...settings }, set: workload.set }))
  return taken
}
