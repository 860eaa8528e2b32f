// What the parts share: their job, and checks that record figures and all that the engine says.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { promisify } from 'node:util'
import { type AnyPlugin, Kernel, type LogMessage, resolvePlan } from '@rlvr/core'
import torch from '@rlvr/plugin-engine-torch'
import modelHf from '@rlvr/plugin-model-hf'
import { root } from '../../scripts/workspace.js'
import { tinyModel } from '../support/models.js'
import type { Part, Request } from './request.js'

export interface Job extends Part, Pick<Request, 'device' | 'python'> {
  devices: number
  /** It is removed when the part ends. */
  scratch: string
}

export const job: Job = JSON.parse(process.env.RLVR_GPU_JOB!)

/** By default an engine plans for half of the card, which other checks and parts may be sharing. */
export const engineOptions = { python: job.python, device: job.device, threads: 1, memory: 2048 }

export const scratch = (): string => mkdtempSync(join(job.scratch, 'check-'))

let writing: Promise<string> | undefined

/** The folder of a small model with a real model's heads. The fixtures' are too narrow to show a GPU kernel's faults. */
export function wideModel(): Promise<string> {
  const folder = join(job.scratch, 'wide')
  const args = [join(root, 'test/gpu/wide_model.py'), folder, tinyModel('qwen2')]
  writing ??= promisify(execFile)(job.python, args).then(() => folder)
  return writing
}

export class Check {
  readonly figures: Record<string, unknown> = {}
  readonly said: Pick<LogMessage, 'level' | 'text'>[] = []
  readonly kernels: Kernel[] = []
  /** A warning that this check's model is right to cause. */
  expected: RegExp | undefined
  private readonly misses: string[] = []

  /** The PyTorch engine, with its log kept here. */
  readonly engine: AnyPlugin = {
    ...torch,
    setup: (ctx, options) => {
      const keep = (level: LogMessage['level']) => (text: string) => void this.said.push({ level, text })
      return torch.setup({ ...ctx, log: { debug: keep('debug'), info: keep('info'), warn: keep('warn') } }, options)
    },
  }

  /** Starts an engine that closes with the check. */
  async open(name: string, options: object) {
    const plugins = [
      { use: modelHf, options: { name } },
      { use: this.engine, id: 'engine', options: { ...engineOptions, ...options } },
    ]
    const kernel = new Kernel(await resolvePlan({ plugins }))
    this.kernels.push(kernel)
    const [model, learner] = [await kernel.get('model'), await kernel.get('learner')]
    return { model, learner, sampler: await kernel.get('sampler') }
  }

  /** Records a figure. One that misses its bound fails the check only at its end, so that every figure is kept. */
  hold(name: string, value: number, { above = -Infinity, below = Infinity }): void {
    this.figures[name] = Number(value.toPrecision(3))
    if (!(value > above)) this.misses.push(`${name} is ${value}, and must be above ${above}.`)
    else if (!(value < below)) this.misses.push(`${name} is ${value}, and must be below ${below}.`)
  }

  /** Any other warning means that a fast path is broken, even if the fallback is right. */
  conclude(): void {
    const warnings = this.said
      .filter(({ level, text }) => level === 'warn' && !this.expected?.test(text))
      .map(({ text }) => `The engine warned: ${text}`)
    const faults = [...this.misses, ...new Set(warnings)]
    assert(faults.length === 0, faults.join('\n'))
  }
}
export type Opened = Awaited<ReturnType<Check['open']>>

/** Declares a check. */
export function check(name: string, body: (check: Check) => unknown, { skip = '', own = new Check() } = {}): void {
  it(name, { skip: skip || false }, async (context) => {
    try {
      await body(own)
    } finally {
      await Promise.allSettled(own.kernels.map((kernel) => kernel.close()))
      const said = own.said.map(({ level, text }) => `${level}: ${text}`)
      context.diagnostic(JSON.stringify({ ...(Object.keys(own.figures).length > 0 && { figures: own.figures }), said }))
    }
    own.conclude()
  })
}

/** Most of a check's time goes to starting Python and compiling, so a machine with the cores runs several at once. */
export function together(declare: () => void): void {
  describe(job.name, { concurrency: Math.min(4, Math.ceil(availableParallelism() / 4)) }, declare)
}
