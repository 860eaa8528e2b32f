// A judge behind an OpenAI-compatible /chat/completions.
import { setMaxListeners } from 'node:events'
import { InputError, type PluginContext } from '@rlvr/core'
import { HttpClient } from '@rlvr/http'
import { type Failure, isFailure, type Judge } from '../judge.js'
import type { EndpointOptions } from './options.js'
import { createPacer } from './pacing.js'
import { afterThinking, type Choice, readChoice, readRuling } from './reply.js'

const MAX_REPLY_BYTES = 8 * 2 ** 20
const ALTERNATIVES = 10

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
  const { model, body, omit, maxTokens, normalize } = options
  const [url, client] = [completionsUrl(options.url), clientOf(options)]
  const closing = new AbortController()
  const signal = AbortSignal.any([ctx.signal, closing.signal])
  setMaxListeners(0, signal)
  ctx.onDispose(() => {
    closing.abort()
    return client.close()
  })
  const pace = createPacer(options, signal)

  function complete(content: string, settings: object): Promise<Choice | Failure> {
    const fields = { model, messages: [{ role: 'user', content }], temperature: 0, ...settings, ...body }
    const json = Object.fromEntries(Object.entries(fields).filter(([name]) => !omit.includes(name)))
    return pace(async (seconds) => {
      // A redirect is not followed: it would take the key and the prompt somewhere that the config does not name.
      const reply = await client.send(url, { json, seconds, maxBytes: MAX_REPLY_BYTES, signal })
      if (reply.error) throw reply.error
      return readChoice(reply.json)
    })
  }
  const named = <T extends object>(result: T | Failure): T | Failure =>
    isFailure(result) ? { ...result, problem: `${url.origin}: ${result.problem}` } : result

  return {
    async ask(prompt, { probability }) {
      // Some servers refuse a request for logprobs, so it is made only where they are used.
      const logprobs = probability && { logprobs: true, top_logprobs: ALTERNATIVES }
      const choice = await complete(prompt, { max_tokens: maxTokens, ...logprobs })
      return named(isFailure(choice) ? choice : readRuling(choice, { probability, normalize }))
    },
    async write(prompt, wanted) {
      // `maxTokens` is the room that the model needs to think.
      const choice = await complete(prompt, { max_tokens: maxTokens + wanted.maxTokens })
      if (isFailure(choice)) return named<never>(choice)
      const text = choice.text.slice(afterThinking(choice.text))
      // As a failure it is not cached, so a later call may do better.
      return named(text.trim() ? { text, cutOff: choice.cutOff } : { failure: 'unclear', problem: 'it writes nothing' })
    },
  }
}
