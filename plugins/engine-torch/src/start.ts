// From the options to a group of workers that hold the model.
import { randomBytes } from 'node:crypto'
import { dirname, resolve } from 'node:path'
import { InputError, type Model, type PluginContext } from '@rlvr/core'
import { usableCores } from '@rlvr/core/engines'
import pTimeout from 'p-timeout'
import { Gate, type Member } from './gate.js'
import { Launch } from './launch.js'
import type { Facts } from './methods.js'
import type { Options } from './options.js'
import { ensurePython } from './python.js'
import { Ranks } from './ranks.js'

const SHORTEST_TOKEN = 16

export function sharedToken(): string {
  const token = process.env.RLVR_TOKEN ?? ''
  if (token.length >= SHORTEST_TOKEN) return token
  throw new InputError(
    `The run and its ranks need one secret of ${SHORTEST_TOKEN} characters or more in RLVR_TOKEN. ` +
      'Make it with: export RLVR_TOKEN=$(openssl rand -hex 16)',
  )
}

async function pythonOf(ctx: PluginContext, { python }: Options): Promise<string> {
  const named = python ?? (await ensurePython(ctx.log.info, ctx.signal))
  return /[\\/]/.test(named) ? resolve(python ? ctx.baseOf('python') : '.', named) : named
}

async function assemble(ctx: PluginContext, options: Options): Promise<{ members: Member[]; launch?: Launch }> {
  const { listen, processes, timeout } = options
  const python = listen ? undefined : await pythonOf(ctx, options)
  const token = listen ? sharedToken() : randomBytes(32).toString('hex')
  const gate = new Gate(token, ctx.log.warn)
  const [, host = '127.0.0.1', wantedPort = 0] = /^\[?(.+?)\]?:(\d+)$/.exec(listen ?? '') ?? []
  const port = await gate.listen(host, Number(wantedPort))
  const launch = python === undefined ? undefined : new Launch(python, processes, port, token)
  if (!launch) ctx.log.info(`Waiting on ${host}:${port} for the ranks that \`rlvr torchrun\` starts.`)
  const early = launch?.ended.then((how) => Promise.reject(new InputError(`The worker did not start: ${how}`)))
  function fallback(): never {
    const check = launch ? '' : `Check that \`rlvr torchrun\` runs and can reach ${host}:${port}. `
    throw new InputError(`After ${timeout} s, ${gate.headcount} joined. ${check}To wait longer, raise engine.timeout.`)
  }
  try {
    const joining = early ? Promise.race([gate.full, early]) : gate.full
    return { members: await pTimeout(joining, { milliseconds: 1000 * timeout, fallback, signal: ctx.signal }), launch }
  } catch (error) {
    await launch?.stop()
    throw error
  } finally {
    gate.close()
  }
}

export async function start(ctx: PluginContext, model: Model, options: Options): Promise<[Ranks, Facts]> {
  const { device, dtype, deterministic, timeout, processes, listen } = options
  const [stored] = Object.values(await model.weights())
  if (!stored) throw new InputError(`${model.name} holds no tensors. Fetch the model again.`)
  const { members, launch } = await assemble(ctx, options)
  const ranks = new Ranks(members, launch, { shards: options.parallel === 'fsdp', timeout, warn: ctx.log.warn })
  ctx.onDispose(() => ranks.close())
  const opening = ranks.all('open', {
    folder: dirname(stored.file),
    vocabulary: model.tokenizer.size,
    stop_ids: model.tokenizer.stopIds,
    device,
    dtype,
    threads: options.threads ?? (listen ? undefined : Math.max(1, Math.floor(usableCores() / processes))),
    adapts: options.weights === 'lora',
    shards: ranks.shards,
    deterministic,
    compiles: options.compile,
    timeout,
    rendezvous: launch?.rendezvous,
  })
  const facts = await pTimeout(opening, { milliseconds: Infinity, signal: ctx.signal })
  // Every rank gets the same budget, so the smallest device sets it.
  return [ranks, facts.reduce((least, one) => ((one.deviceBytes ?? 0) < (least.deviceBytes ?? 0) ? one : least))]
}
