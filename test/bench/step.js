// Seconds for one GRPO step, here and in TRL's GRPOTrainer. The two sides take turns.
// RLVR_BENCH_REPEATS and RLVR_BENCH_MICRO_BATCH change the defaults, for a quick look.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { createRandom, definePlugin, resolvePlan, runPlan, use } from '@rlvr/core'
import engine from '@rlvr/plugin-engine-onnx'
import grpo from '@rlvr/plugin-grpo'
import modelHf, { openModel } from '@rlvr/plugin-model-hf'
import optimizer from '@rlvr/plugin-optimizer'
import { ensurePython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'

/** @typedef {{ seconds: number, sample: number, update: number, peakBytes: number }} Step */
/** @typedef {import('@rlvr/core').PluginContext} PluginContext */

const { RLVR_BENCH_REPEATS = 3, RLVR_BENCH_MICRO_BATCH } = process.env
const MICRO_BATCHES = [1, 2, 4, 8, 16]
const JOB = {
  model: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  prompts: 4,
  promptTokens: 96,
  groupSize: 8,
  replyTokens: 64,
  rank: 16,
  learningRate: 1e-5,
  threads: availableParallelism(),
}

/** @param {string} text */
const say = (text) => console.error(text)

/** @param {number[]} values */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (Number(sorted[(sorted.length - 1) >> 1]) + Number(sorted[sorted.length >> 1])) / 2
}

/**
 * Prompts of random one-token words. No two start alike, so no prefix can be shared.
 * @param {import('@rlvr/core').Tokenizer} tokenizer @param {number} count @returns {string[]}
 */
function randomPrompts(tokenizer, count) {
  const tokens = Array.from({ length: tokenizer.size }, (_, id) => tokenizer.decode([id]))
  const words = tokens.filter((text) => /^ [a-z]+$/.test(text) && tokenizer.encode(text).length === 1)
  const random = createRandom(0)
  return Array.from({ length: count }, (_, index) => {
    const rest = Array.from({ length: JOB.promptTokens - 1 }, () => random.pick(words))
    return [words[index], ...rest].join('')
  })
}

/** @param {string} python @param {typeof JOB & { texts: string[], microBatch: number }} job */
function startPeer(python, job) {
  const env = { ...process.env, HF_HUB_DISABLE_TELEMETRY: '1', HF_HUB_DISABLE_PROGRESS_BARS: '1' }
  const child = spawn(python, [join(root, 'test/python/trl_step.py')], { env, stdio: ['pipe', 'pipe', 'inherit'] })
  const closed = once(child, 'close')
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  // A peer that has died is reported where its answer is missing.
  child.stdin.on('error', () => {}).write(`${JSON.stringify(job)}\n`)
  return {
    /** @returns {Promise<Step>} */
    async step() {
      child.stdin.write('\n')
      const { value, done } = await lines.next()
      if (done) throw new Error('TRL ended early. Its error is above.')
      return JSON.parse(value)
    },
    async close() {
      child.stdin.end()
      await closed
    },
  }
}

/**
 * The micro-batch affects only the update, so half a step is enough to compare sizes.
 * @param {string} python @param {string[]} texts @returns {Promise<number>}
 */
async function fastestMicroBatch(python, texts) {
  let best = { microBatch: 0, update: Number.POSITIVE_INFINITY }
  for (const microBatch of MICRO_BATCHES) {
    const peer = startPeer(python, { ...JOB, prompts: 2, texts: texts.slice(0, 2), microBatch })
    const { update } = await peer.step().finally(peer.close)
    say(`TRL with a micro-batch of ${microBatch}: ${update.toFixed(1)} s to train on ${2 * JOB.groupSize} replies`)
    if (update < best.update) best = { microBatch, update }
  }
  return best.microBatch
}

/** @type {typeof engine} The engine, with every reply running to the cap, as `min_new_tokens` makes the peer's. */
const fullLengthEngine = {
  ...engine,
  setup(ctx, options) {
    /** @type {PluginContext['provide']} */
    const provide = (kind, service) => {
      if ('sample' in service) {
        const { sample } = service
        service.sample = (requests, more) =>
          sample(
            requests.map((request) => ({ ...request, ignoreStopIds: true })),
            more,
          )
      }
      ctx.provide(kind, service)
    }
    return engine.setup({ ...ctx, provide }, options)
  },
}

/**
 * The tasks, and a reward under which no group is tied, so that no work can be skipped.
 * @param {string[]} texts @param {(step: Step) => Promise<void>} afterStep
 */
const workload = (texts, afterStep) =>
  definePlugin({
    name: 'workload',
    kernel: '^1.0.0',
    provides: ['dataset', 'environment', 'reward'],
    requires: ['model', 'learner'],
    setup(ctx) {
      const { tokenizer } = ctx.get('model')
      const tasks = texts.map((prompt, index) => ({ id: String(index), prompt }))
      ctx.provide('dataset', { take: (count) => tasks.splice(0, count), heldOut: () => [] })
      ctx.provide('environment', {
        reset: ({ prompt }) => ({ promptIds: tokenizer.encode(String(prompt)), step: () => ({ done: true }) }),
      })
      ctx.provide('reward', {
        score: ({ episodes }) => episodes.map(({ index }) => ({ total: index % 2, parts: {}, confidence: 1 })),
      })
      let began = 0
      ctx.on('tasks', () => {
        began = performance.now()
      })
      ctx.on('stepEnd', async ({ batch, updates, seconds: { sample = 0, update = 0 } }) => {
        const seconds = (performance.now() - began) / 1000
        const whole = batch
          .flatMap(({ episodes }) => episodes)
          .filter(
            (one) =>
              one.promptIds.length === JOB.promptTokens && one.tokens.length === JOB.replyTokens && one.advantage !== 0,
          )
        if (whole.length !== JOB.prompts * JOB.groupSize || !updates[0]?.applied)
          throw new Error('The step was not whole.')
        const peakBytes = process.resourceUsage().maxRSS * 1024 + (await ctx.get('learner').memory()).peak
        await afterStep({ seconds, sample, update, peakBytes })
      })
    },
  })

/** @param {Step[]} steps The first is the warm-up. */
function summarize(steps) {
  const timed = steps.slice(1)
  return {
    seconds: timed.map(({ seconds }) => seconds),
    sample: median(timed.map(({ sample }) => sample)),
    update: median(timed.map(({ update }) => update)),
    peakMiB: Math.round(Math.max(...steps.map(({ peakBytes }) => peakBytes)) / 2 ** 20),
  }
}

/** @returns {Promise<import('../../scripts/bench.js').BenchResult>} */
export default async function step() {
  const python = ensurePython()
  const steps = 1 + Number(RLVR_BENCH_REPEATS)
  const texts = randomPrompts((await openModel(JOB.model)).tokenizer, steps * JOB.prompts)
  const microBatch = Number(RLVR_BENCH_MICRO_BATCH ?? (await fastestMicroBatch(python, texts)))

  const trl = startPeer(python, { ...JOB, texts, microBatch })
  /** @type {{ ours: Step[], peer: Step[] }} */
  const taken = { ours: [], peer: [] }
  try {
    // The peer goes first, so that its start-up overlaps nothing that is timed.
    taken.peer.push(await trl.step())
    const turns = workload(texts, async (ours) => {
      const label = taken.ours.length === 0 ? 'Warm-up' : `Step ${taken.ours.length}`
      say(`${label}: TRL ${taken.peer.at(-1)?.seconds.toFixed(1)} s, rlvr ${ours.seconds.toFixed(1)} s`)
      taken.ours.push(ours)
      if (taken.peer.length < steps) taken.peer.push(await trl.step())
      if (taken.peer.length === steps) await trl.close()
    })
    const plugins = [
      use(modelHf, { options: { name: JOB.model } }),
      use(fullLengthEngine, { options: { rank: JOB.rank, alpha: 32, threads: JOB.threads } }),
      use(optimizer, { options: { learningRate: JOB.learningRate } }),
      grpo,
      turns,
    ]
    const { prompts, groupSize, replyTokens: maxTokens } = JOB
    await runPlan(await resolvePlan({ plugins, steps, prompts, groupSize, maxTokens }))
  } finally {
    await trl.close()
  }
  const [rlvr, theirs] = [summarize(taken.ours), summarize(taken.peer)]
  const [ours, peer] = [median(rlvr.seconds), median(theirs.seconds)]
  const details = { unit: 'seconds per step', rlvr, trl: { ...theirs, microBatch }, ...JOB, cpu: cpus()[0]?.model }
  return { ours, peer, ratio: peer / ours, ...details }
}
