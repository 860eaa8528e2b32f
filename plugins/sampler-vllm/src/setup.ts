import { setMaxListeners } from 'node:events'
import { tmpdir } from 'node:os'
import { resolve } from 'node:path'
import { InputError, type PluginContext } from '@rlvr/core'
import { HttpError, retry } from '@rlvr/http'
import { Adapters } from './adapters.js'
import { addressesOf, type VllmOptions } from './options.js'
import { Pool } from './pool.js'
import { checkTemperature, createSampler } from './sampler.js'
import { Server } from './server.js'
import { Watch } from './watch.js'

/** Few and short, so that a mistyped address is told at once. */
const FIRST_CONTACT = { retries: 2, backoff: 0.2 }

function keyOf({ apiKeyEnv }: VllmOptions): string | undefined {
  const key = process.env[apiKeyEnv]?.trim() || undefined
  if (key && !/^[ -~]+$/.test(key)) throw new InputError(`${apiKeyEnv} holds characters that no key has. Set it again.`)
  return key
}

/** The shortest context among the servers. One that is down may join later, but a wrong setting is refused now. */
async function contactAll(servers: Server[], pool: Pool, signal: AbortSignal): Promise<number> {
  const contact = (server: Server): Promise<number | HttpError> =>
    retry(() => server.contextLength(signal), { ...FIRST_CONTACT, signal }).catch((error: unknown) => {
      if (error instanceof HttpError) return error
      throw error
    })
  const answers = await Promise.all(servers.map(contact))
  const lengths = answers.filter((answer) => typeof answer === 'number')
  const failed = servers.flatMap((server, at) => {
    const fault = answers[at]
    return fault instanceof HttpError ? { server, fault } : []
  })
  const isWrong = failed.some(({ fault }) => !fault.retryable)
  if (isWrong || lengths.length === 0) {
    const problems = failed.map(({ server, fault }) => `${server.address} ${fault.message}.`).join(' ')
    throw new InputError(isWrong ? problems : `${problems} Start vLLM first, or check the option "servers".`)
  }
  for (const { server, fault } of failed) pool.setAside(server, fault)
  return Math.min(...lengths)
}

export async function setUp(ctx: PluginContext, options: VllmOptions): Promise<void> {
  const [model, learner, local] = [ctx.get('model'), ctx.get('learner'), ctx.get('sampler')]
  if (learner.trainsAllWeights) {
    throw new InputError(
      `it sends LoRA adapters to vLLM, but "${options.engine}" trains all weights. ` +
        'Train LoRA, or remove this entry so that the engine samples.',
    )
  }
  for (const { name, settings } of ctx.plan.stages) {
    checkTemperature(settings.temperature, `run.temperature in the stage "${name}"`)
  }
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  const key = keyOf(options)
  const servers = addressesOf(options).map((address) => new Server(address, key, options, closing.signal))
  const pool = new Pool(servers, options, ctx, closing.signal)
  const adapters = new Adapters(model, resolve(ctx.baseOf('folder'), options.folder ?? tmpdir()), options.serverFolder)
  ctx.onDispose(async () => {
    closing.abort()
    await Promise.all(servers.map((server) => server.close()))
    await adapters.close()
  })

  // A signal of its own, since every server listens to it.
  const signal = AbortSignal.any([ctx.signal])
  setMaxListeners(0, signal)
  const contextLength = Math.min(local.contextLength, await contactAll(servers, pool, signal))
  const parts = { pool, adapters, learner, local, tokenizer: model.tokenizer, contextLength }
  ctx.provide('sampler', createSampler(parts, new Watch(ctx, parts, options), options.overlap))
}
