// A judge behind an OpenAI-compatible /chat/completions.
import { setMaxListeners } from 'node:events'
import { InputError, type PluginContext } from '@rlvr/core'
import { HttpClient } from '@rlvr/http'
import { type Failure, isFailure, type Judge } from '../judge.js'
import { Dialect } from './dialect.js'
import { type EndpointOptions, VERDICT_TOKENS } from './options.js'
import { createPacer } from './pacing.js'
import { afterThinking, type Choice, isSettled, isSilent, readRuling } from './reply.js'
import { withRoomToThink } from './thinking.js'

const MAX_REPLY_BYTES = 8 * 2 ** 20

function completionsUrl(base: string): URL {
  const url = new URL(base)
  const path = url.pathname.replace(/\/+$/, '') || '/v1'
  url.pathname = path.endsWith('/chat/completions') ? path : `${path}/chat/completions`
  return url
}

function clientOf({ apiKeyEnv, headers: own = {} }: EndpointOptions): HttpClient {
  const key = apiKeyEnv === undefined ? undefined : process.env[apiKeyEnv]?.trim()
  if (apiKeyEnv !== undefined && !key) {
    throw new InputError(`the variable that "apiKeyEnv" names is not set. Give its name, and put the key in it.`)
  }
  const headers = {
    ...(key && { authorization: `Bearer ${key}` }),
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name.toLowerCase(), value])),
  }
  if (Object.entries(headers).some(([name, value]) => !/^[\w-]+$/.test(name) || /[^ -~]/.test(value))) {
    throw new InputError('the key or a header holds a line break or a character outside ASCII. Copy it again.')
  }
  const secrets = [key ?? '', ...Object.values(own).flatMap((value) => value.split(' '))]
  return new HttpClient({ headers, secrets: secrets.filter(({ length }) => length >= 8) })
}

export function connect(ctx: PluginContext, options: EndpointOptions): Judge {
  const { maxTokens = VERDICT_TOKENS, normalize } = options
  const [url, client] = [completionsUrl(options.url), clientOf(options)]
  const closing = new AbortController()
  const signal = AbortSignal.any([ctx.signal, closing.signal])
  setMaxListeners(0, signal)
  ctx.onDispose(() => {
    closing.abort()
    return client.close()
  })
  const pace = createPacer(options, signal)

  // A redirect is not followed: it would take the key and the prompt somewhere that the config does not name.
  const post = (json: object, seconds: number) => client.send(url, { json, seconds, maxBytes: MAX_REPLY_BYTES, signal })
  const dialect = new Dialect(post, options, ctx.log)
  const complete = withRoomToThink((question) => pace((seconds) => dialect.send(question, seconds)), options)
  const named = <T extends object>(result: T | Failure): T | Failure =>
    isFailure(result) ? { ...result, problem: `${url.origin}: ${result.problem}` } : result

  return {
    async ask(content, { probability }) {
      const choice = await complete({ content, maxTokens, probability }, isSettled)
      if (isFailure(choice)) return named<never>(choice)
      const isHard = probability && dialect.refusesLogprobs
      const ruling = readRuling(choice, { probability: probability && !isHard, normalize })
      return named(isHard && !isFailure(ruling) ? { ...ruling, probability: 1 } : ruling)
    },
    async write(content, wanted) {
      const isWhole = (choice: Choice): boolean => !choice.cutOff && !isSilent(choice)
      const choice = await complete({ content, maxTokens: maxTokens + wanted.maxTokens }, isWhole)
      if (isFailure(choice)) return named<never>(choice)
      const text = choice.text.slice(afterThinking(choice.text))
      // As a failure it is not cached, so a later call may do better.
      return named(text.trim() ? { text, cutOff: choice.cutOff } : { failure: 'unclear', problem: 'it writes nothing' })
    },
  }
}
