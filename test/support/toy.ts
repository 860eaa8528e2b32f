// A task that a tiny random model can learn in seconds: answer with a token from the half that the prompt names.
import {
  accepted,
  createRandom,
  type Entry,
  episodesOf,
  type Host,
  mean,
  type PluginContext,
  rejected,
  resolvePlan,
  runPlan,
  type StepReport,
  type VerifyRequest,
} from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import environment from '@rlvr/plugin-env-prompt'
import grpo from '@rlvr/plugin-grpo'
import model from '@rlvr/plugin-model-hf'
import optimizer from '@rlvr/plugin-optimizer'
import reward from '@rlvr/plugin-reward'
import { tinyModel } from './models.js'

/** A plugin that is only its setup. */
export const inline = (name: string, setup: (ctx: PluginContext) => unknown, manifest: object = {}): Entry => ({
  name,
  kernel: '^1.0.0',
  setup: async (ctx) => void (await setup(ctx)),
  ...manifest,
})

const tasks = ['odd', 'even'].map((id, at) => ({ id, prompt: `${at}`, reference: id }))

const verify = ({ task, episode }: VerifyRequest) =>
  episode!.tokens[0]! % 2 === (task.id === 'odd' ? 1 : 0) ? accepted() : rejected('mismatch')

const toy: Entry[] = [
  { use: model, id: 'model', options: { name: tinyModel() } },
  { use: engine, id: 'engine', options: { rank: 8, threads: 1 } },
  inline(
    'data',
    (ctx) =>
      ctx.provide('dataset', {
        take: (count) => Array.from({ length: count }, (_, at) => tasks[at % 2]!),
        heldOut: () => [],
      }),
    { provides: ['dataset'] },
  ),
  { use: environment, id: 'environment' },
  inline('verifier', (ctx) => ctx.provide('verifier', { bounded: true, verify }), { provides: ['verifier'] }),
  reward,
  grpo,
  { use: optimizer, options: { learningRate: 0.003 } },
  { id: 'run', options: { steps: 3, prompts: 4, groupSize: 16, maxTokens: 3 } },
]

/** A control: each group's rewards are dealt out at random, so they say nothing about a completion. */
export const shuffleRewards = inline('shuffle-rewards', (ctx) =>
  ctx.on('reward', (groups, { step }) =>
    groups.map(({ task, episodes }, at) => {
      const rewards = createRandom(ctx.settings.seed, step, at).shuffle(episodes.map(({ reward }) => reward))
      return { task, episodes: episodes.map((episode, at) => ({ ...episode, reward: rewards[at]! })) }
    }),
  ),
)

/** The verifier's mean score over the last five steps. */
export const finalAccuracy = ({ reports }: { reports: StepReport[] }): number =>
  mean(episodesOf(reports.slice(-5).flatMap(({ groups }) => groups)).map(({ verdict }) => verdict?.score ?? 0))

/** Trains on the toy task with `more` laid over it, and returns every step's report. */
export async function trainToy(more: Entry[] = [], host: Partial<Host> = {}) {
  const reports: StepReport[] = []
  const recorder = inline('recorder', (ctx) => ctx.on('stepEnd', (report) => reports.push(report)))
  const result = await runPlan(await resolvePlan({ plugins: [toy, more, recorder] }), host)
  return { ...result, reports }
}
