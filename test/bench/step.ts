// Seconds for one GRPO step of a fixed size, here and in the fastest set-up of TRL's GRPOTrainer.
import { execFileSync, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { InputError, type Model } from '@rlvr/core'
import { openModel } from '@rlvr/plugin-model-hf'
import { ensurePython, findPython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { flopOf } from './harness/arithmetic.js'
import { engineSettings } from './harness/flags.js'
import type { BenchResult } from './harness/main.js'
import { mebibytes, say } from './harness/measure.js'
import { inScratch } from './harness/scratch.js'
import {
  adamArguments,
  folderOf,
  furtherArguments,
  type Generation,
  pythonEnvironment,
  type TrlJob,
} from './harness/trl.js'
import { ADAM, LORA, randomPrompts, runWorkload } from './harness/workload.js'
import { compare, describe, type Figures, labelOf, summarize } from './step/figures.js'
import { checkOptions, type Options } from './step/options.js'
import { Rivals } from './step/rivals.js'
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

interface Bench {
  python: string
  options: Options
  /** The model's name or folder. */
  name: string
  model: Model
  job: TrlJob
  rivals: Rivals
}

/** With `alone`, TRL has had its turns. */
async function runOurs({ python, options, name, job, rivals }: Bench, alone = false) {
  const { engine, device, dtype } = options
  const torch =
    engine === 'torch' ? [`engine.device=${device}`, `engine.dtype=${dtype}`, `engine.python=${python}`] : []
  // A processor's speed drifts, so there the sides take turns. On a GPU, each needs the memory to itself.
  const partner = device === 'cpu' && !alone ? await rivals.next(job) : undefined
  await partner?.step()
  let made = 0
  const steps = await runWorkload({
    model: name,
    engine,
    set: [...torch, ...engineSettings(options)],
    shape: options,
    prompts: job.prompts,
    uneven: !job.endless,
    peerPids: rivals.pids,
    async afterStep(step) {
      say(`rlvr, ${labelOf(made++)}: ${describe(step)}`)
      await partner?.step()
    },
  })
  return { ...summarize(steps), enginePeakMiB: mebibytes(steps.at(-1)!.enginePeakBytes) }
}

/** The fastest set-up once more, where it ran in fp32 on a device that has bf16. */
async function trlInBf16({ python, options, job, rivals: { fastest } }: Bench, ours?: Figures) {
  if (options.dtype !== 'float32' || !fastest?.trl.about.hasBf16) return undefined
  const rivals = new Rivals(python, [fastest.generation], options)
  await rivals.idle()
  await rivals.race({ ...job, dtype: 'bfloat16' }).finally(() => rivals.kill())
  const { trl, trlOthers } = rivals.report
  const figures = rivals.fastest?.figures
  return { figures, report: { ...(trl ?? trlOthers[0]), ratio: ours && figures && compare(ours, figures).ratio } }
}

/** The share counts sampling's forward pass and one backward pass, whatever the engine computes again. */
function matmulShare({ python, options, model }: Bench, { seconds, lengths }: Figures): object {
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

async function measure(bench: Bench): Promise<BenchResult> {
  const { options, job, rivals } = bench
  await rivals.idle()
  const rlvr = options.engine === 'none' ? undefined : await runOurs(bench)
  await rivals.race(job)
  const trl = rivals.fastest?.figures
  if (!trl && !options.generation.includes('none')) {
    say("None of TRL's set-ups made a timed step.")
    process.exitCode = 1
  }
  const { shape, engine, device, dtype, threads, prompts, promptTokens, groupSize, replyTokens, lengths } = options
  const model = shape === 'model' ? options.model : shape
  const precision = engine === 'onnx' ? options.precision : undefined
  const bf16 = await trlInBf16(bench, rlvr)
  // In int8 we meet TRL at its fastest precision, and fp32 has a row of its own.
  const peer = precision === 'int8' && bf16?.figures && bf16.figures.seconds < trl!.seconds ? bf16.figures : trl
  const exact =
    precision === 'int8' ? await runOurs({ ...bench, options: { ...options, precision: 'fp32' } }, true) : undefined
  return {
    unit: 'seconds per step',
    job: { model, engine, precision, device, dtype, threads, prompts, promptTokens, groupSize, replyTokens, lengths },
    rlvr: rlvr ?? null,
    ...rivals.report,
    trlBf16: bf16?.report ?? null,
    rlvrFp32: exact ? { ...exact, ratio: trl && compare(exact, trl).ratio } : null,
    matmul: rlvr ? matmulShare(bench, exact ?? rlvr) : null,
    ours: rlvr?.seconds ?? null,
    peer: peer?.seconds ?? null,
    ...(rlvr && peer ? { memoryRatio: peer.peakMiB / rlvr.peakMiB, ...compare(rlvr, peer) } : { ratio: null }),
  }
}

export default async function step(options: Options): Promise<BenchResult> {
  checkOptions(options)
  const python = pythonFor(options)
  const rivals = new Rivals(python, generationsFor(python, options), options)
  return inScratch(async (folder) => {
    const name = await modelFor(python, options, folder)
    const model = await openModel(name)
    return measure({ python, options, name, model, job: await jobFor(model, options), rivals })
  }).finally(() => rivals.kill())
}
