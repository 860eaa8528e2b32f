// Seconds for one GRPO step of a fixed size, here and in the fastest set-up of TRL's GRPOTrainer.
import { execFileSync, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { InputError, type Model } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { ensurePython, findPython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { flopOf } from './harness/arithmetic.js'
import type { BenchResult } from './harness/main.js'
import { mebibytes, say } from './harness/measure.js'
import { inScratch } from './harness/scratch.js'
import {
  adamArguments,
  folderOf,
  furtherArguments,
  type Generation,
  pythonEnvironment,
  Trl,
  type TrlJob,
} from './harness/trl.js'
import { ADAM, LORA, randomPrompts, runWorkload } from './harness/workload.js'
import { compare, describe, type Figures, labelOf, summarize } from './step/figures.js'
import { checkOptions, type Options } from './step/options.js'
import { fastestOf, Peer, race } from './step/peer.js'
import { modelFor } from './step/shaped-model.js'

export { flags } from './step/options.js'

function has(python: string, ...packages: string[]): boolean {
  const probe = 'import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))'
  return spawnSync(python, ['-c', probe, ...packages]).status === 0
}

/** Only with the onnx engine is anything installed or fetched, since a GPU machine may have no network. */
function pythonFor({ engine, generation }: Options): string {
  if (engine === 'onnx') return ensurePython()
  process.env.HF_HUB_OFFLINE = '1'
  const python = findPython() ?? 'python3'
  if (!generation.includes('none') && !has(python, 'trl', 'peft')) {
    throw new InputError(`${python} lacks trl or peft. Install them, or name another Python in RLVR_PYTHON.`)
  }
  return python
}

/** The likely winner comes first, so that the others can be stopped early. */
function generationsFor(python: string, { generation, device, dtype }: Options): Generation[] {
  if (generation.length > 0) return generation.filter((name) => name !== 'none')
  if (device === 'cpu') return ['generate']
  const vllm: Generation[] = has(python, 'vllm') ? ['vllm'] : []
  const flash: Generation[] = dtype === 'bfloat16' ? ['continuous-flash'] : []
  return [...vllm, ...flash, 'generate', 'continuous']
}

const jobFor = async (model: Model, options: Options): Promise<TrlJob> => ({
  folder: await folderOf(model),
  prompts: randomPrompts(model.tokenizer, options, 1 + options.repeats),
  stopIds: model.tokenizer.stopIds,
  groupSize: options.groupSize,
  lora: LORA,
  device: options.device,
  dtype: options.dtype,
  threads: options.threads,
  generation: 'generate',
  endless: options.lengths === 'equal',
  config: {
    ...adamArguments(ADAM),
    loss_type: 'grpo',
    beta: 0,
    temperature: 1,
    top_k: 0,
    top_p: 1,
    max_completion_length: options.replyTokens,
    ...furtherArguments(options.trl),
  },
})

/** What both sides need. `processes` are TRL's, which start together because Python's imports are slow. */
interface Bench {
  python: string
  options: Options
  model: string
  job: TrlJob
  processes: Trl[]
}

async function runOurs({ python, options, model, job, processes }: Bench, between?: () => Promise<void>) {
  const { engine, device, dtype, threads } = options
  const torch =
    engine === 'torch' ? [`engine.device=${device}`, `engine.dtype=${dtype}`, `engine.python=${python}`] : []
  let made = 0
  const steps = await runWorkload({
    model,
    engine,
    set: [`engine.threads=${threads}`, ...torch, ...options.set],
    shape: options,
    prompts: job.prompts,
    uneven: !job.endless,
    peerPids: processes.map(({ pid }) => pid),
    async afterStep(step) {
      say(`rlvr, ${labelOf(made++)}: ${describe(step)}`)
      await between?.()
    },
  })
  return { ...summarize(steps), enginePeakMiB: mebibytes(steps.at(-1)!.enginePeakBytes) }
}

async function runSides(bench: Bench, peers: Peer[], searcher?: Trl) {
  const { options, job, processes } = bench
  await Promise.allSettled(processes.map(({ imported }) => imported))
  const found = (await searcher?.search(job)) ?? { microBatch: options.microBatch ?? 1 }
  // A processor's speed drifts, so there the sides take turns. On a GPU, each needs the memory to itself.
  const partner = options.device === 'cpu' && options.engine !== 'none' ? peers[0] : undefined
  await partner?.load(job, found.microBatch)
  await partner?.step()
  const rlvr = options.engine === 'none' ? undefined : await runOurs(bench, async () => partner?.step())
  await race(peers, job, found.microBatch)
  return { rlvr, found }
}

async function trlInBf16({ python, options, job: inFloat32 }: Bench, generation: Generation) {
  const job = { ...inFloat32, dtype: 'bfloat16' as const }
  const { microBatch, threads } = options
  const found = microBatch ? { microBatch } : await new Trl(python, threads).search(job)
  const peer = new Peer(python, generation, options)
  await race([peer], job, found.microBatch)
  return { ...found, report: peer.report, figures: peer.figures }
}

/** The share counts sampling's forward pass and one backward pass, whatever the engine computes again. */
function matmulShare({ python, options }: Bench, model: Model, { seconds, lengths }: Figures): object {
  const args = [join(root, 'test/python/matmul_rate.py'), options.device, options.dtype]
  const output = execFileSync(python, args, { env: pythonEnvironment(options.threads), encoding: 'utf8' })
  const rate = Math.max(...Object.values<number>(JSON.parse(output)))
  const { forward, backward } = flopOf(model.config, { ...options, replyTokens: lengths.mean }, LORA.rank)
  return {
    machineGflops: rate / 1e9,
    forwardTflop: forward / 1e12,
    backwardTflop: backward / 1e12,
    share: (forward + backward) / seconds / rate,
  }
}

async function measure(bench: Bench, model: Model, peers: Peer[], searcher?: Trl): Promise<BenchResult> {
  const { rlvr, found } = await runSides(bench, peers, searcher)
  const fastest = fastestOf(peers)
  if (peers.length > 0 && !fastest) {
    say("None of TRL's set-ups made a timed step.")
    process.exitCode = 1
  }
  const { shape, engine, device, dtype, threads, prompts, promptTokens, groupSize, replyTokens, lengths } =
    bench.options
  const trl = fastest?.figures
  const triesBf16 = device === 'cpu' && dtype === 'float32' && fastest?.trl.about.hasBf16
  const bf16 = triesBf16 ? await trlInBf16(bench, fastest.generation) : undefined
  const { ratio = null, ...ratios } =
    rlvr && trl ? { ...compare(rlvr, trl), memoryRatio: trl.peakMiB / rlvr.peakMiB } : {}
  const name = shape === 'model' ? bench.model : shape
  return {
    unit: 'seconds per step',
    job: { model: name, engine, device, dtype, threads, prompts, promptTokens, groupSize, replyTokens, lengths },
    rlvr: rlvr ?? null,
    trl: fastest ? { ...fastest.report, ...found, versions: fastest.trl.about.versions } : null,
    trlOthers: peers.filter((peer) => peer !== fastest).map(({ report }) => report),
    trlBf16: bf16
      ? {
          ...bf16.report,
          microBatch: bf16.microBatch,
          tried: bf16.tried,
          ratio: rlvr && bf16.figures && compare(rlvr, bf16.figures).ratio,
        }
      : null,
    ...ratios,
    matmul: rlvr ? matmulShare(bench, model, rlvr) : null,
    ours: rlvr?.seconds ?? null,
    peer: trl?.seconds ?? null,
    ratio,
  }
}

export default async function step(options: Options): Promise<BenchResult> {
  checkOptions(options)
  const python = pythonFor(options)
  const peers = generationsFor(python, options).map((generation) => new Peer(python, generation, options))
  const searcher = peers.length > 0 && !options.microBatch ? new Trl(python, options.threads) : undefined
  const processes = [...peers.map(({ trl }) => trl), ...(searcher ? [searcher] : [])]
  try {
    return await inScratch(async (folder) => {
      const name = await modelFor(python, options, folder)
      const model = await openModel(name)
      return measure(
        { python, options, model: name, job: await jobFor(model, options), processes },
        model,
        peers,
        searcher,
      )
    })
  } finally {
    await Promise.all(processes.map((trl) => trl.kill()))
  }
}
