import { once } from 'node:events'
import { setFlagsFromString } from 'node:v8'
import { type Command, type CommandContext, codeOf, InputError, messageOf } from '@rlvr/core'
import { type LoadedModel, loadFromFlags, modelFlags } from '@rlvr/inference'
import { type Backend, LIMITS, onlyKey, type ServerOptions, startServer } from '@rlvr/server'
import { createBackend } from './backend.js'
import { watchFailures } from './failures.js'

const KEY = 'RLVR_API_KEY'
const PORT = 8000

function whole(flag: string, given: unknown, least: number, most: number): number {
  const value = /^\d+$/.test(String(given)) ? Number(given) : Number.NaN
  if (value >= least && value <= most) return value
  throw new InputError(`${flag} must be a whole number from ${least} to ${most}, not "${given}".`)
}

function originOf(given: string): string {
  const origin = given.trim().toLowerCase().replace(/\/$/, '')
  if (/^[a-z][a-z\d+.-]*:\/\/[^\s/*?#]+$/.test(origin)) return origin
  throw new InputError(`--allow-origin takes origins such as http://localhost:5173, not "${given}".`)
}

function optionsOf({ flags }: CommandContext): Omit<ServerOptions, 'report'> {
  const { port = PORT, concurrency = LIMITS.concurrency, queue = LIMITS.queue, allowOrigin } = flags
  const key = process.env[KEY]
  if (key && !/^[!-~]+$/.test(key)) throw new InputError(`${KEY} must be ASCII with no spaces, to fit in a header.`)
  return {
    host: (flags.host as string | undefined)?.replace(/^\[(.*)\]$/, '$1') || undefined,
    port: whole('--port', port, 0, 65535),
    acceptsKey: key ? onlyKey(key) : undefined,
    origins: (allowOrigin as string | undefined)?.split(',').map(originOf),
    limits: { concurrency: whole('--concurrency', concurrency, 1, 256), queue: whole('--queue', queue, 0, 512) },
  }
}

const example = (url: string, hasKey: boolean): string =>
  [
    `curl ${url}/chat/completions -H 'Content-Type: application/json'`,
    ...(hasKey ? [`-H "Authorization: Bearer $${KEY}"`] : []),
    `-d '{"messages": [{"role": "user", "content": "Your question"}]}'`,
  ].join(' \\\n    ')

export const serve: Command = {
  description: "Serve a trained model through OpenAI's API",
  usage: '<run|model>',
  flags: {
    '--port <n>': `the port, or 0 for any free one (default: ${PORT})`,
    '--host <address>': `the address to listen on (default: 127.0.0.1). Any but loopback needs a key in ${KEY}`,
    '--allow-origin <origins>': 'whose web pages may call it, separated by commas',
    '--concurrency <n>': `completions that are generated at once (default: ${LIMITS.concurrency})`,
    '--queue <n>': `completions that may wait their turn (default: ${LIMITS.queue})`,
    ...modelFlags,
  },
  async run(ctx) {
    const { host } = ctx
    const options = optionsOf(ctx)
    // V8 would let garbage grow to four times the live heap, and memory would swing by as much as 80 MiB.
    setFlagsFromString('--heap-growing-percent=30')
    let model: LoadedModel | undefined
    async function open(): Promise<Backend> {
      model = await loadFromFlags(ctx)
      return createBackend(model)
    }
    const { report, broken } = watchFailures(() => model, host)
    try {
      const { url, close } = await startServer(open, { ...options, report })
      const { name } = model!
      const text = `Serving ${name} at ${url} (Ctrl-C stops). Try:\n\n  ${example(url, !!options.acceptsKey)}\n`
      host.print({ type: 'server', url, port: Number(new URL(url).port || 80), model: name }, text)
      await Promise.race([host.signal.aborted || once(host.signal, 'abort'), broken]).finally(close)
    } catch (error) {
      if (codeOf(error) === 'needs-key') throw new InputError(`${messageOf(error)} Put one in the variable ${KEY}.`)
      throw error
    } finally {
      await model?.close()
    }
  },
}
