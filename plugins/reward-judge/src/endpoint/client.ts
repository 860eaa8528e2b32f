// A judge behind an OpenAI-compatible /chat/completions.
import { setMaxListeners } from 'node:events'
import { InputError, type PluginContext } from '@rlvr/core'
import { type Failure, isFailure, type Judge } from '../judge.js'
import { dispatcherFor, post, type Target } from './http.js'
import type { EndpointOptions } from './plugin.js'
import { afterThinking, type Choice, readChoice, readRuling } from './reply.js'
import { createPersist } from './retry.js'

const ALTERNATIVES = 10

function targetOf({ url: base, apiKeyEnv, headers: own = {} }: EndpointOptions): Target {
  const url = new URL(base)
  const path = url.pathname.replace(/\/+$/, '') || '/v1'
  url.pathname = path.endsWith('/chat/completions') ? path : `${path}/chat/completions`
  const key = apiKeyEnv === undefined ? undefined : process.env[apiKeyEnv]?.trim()
  if (apiKeyEnv !== undefined && !key) {
    throw new InputError(`the variable that "apiKeyEnv" names is not set. Give its name, and put the key in it.`)
  }
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'rlvr',
    ...(key && { authorization: `Bearer ${key}` }),
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name.toLowerCase(), value])),
  }
  if (Object.entries(headers).some(([name, value]) => !/^[\w-]+$/.test(name) || /[^ -~]/.test(value))) {
    throw new InputError('the key or a header holds a line break or a character outside ASCII. Copy it again.')
  }
  const secrets = [key ?? '', ...Object.values(own).flatMap((value) => value.split(' '))]
  return { url, headers, dispatcher: dispatcherFor(url), secrets: secrets.filter(({ length }) => length >= 8) }
}

export function connect(ctx: PluginContext, options: EndpointOptions): Judge {
  const { model, body, omit, maxTokens, normalize } = options
  const target = targetOf(options)
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  const close = (): void => closing.abort(ctx.signal.reason)
  ctx.signal.addEventListener('abort', close)
  ctx.onDispose(() => {
    ctx.signal.removeEventListener('abort', close)
    close()
    return target.dispatcher.destroy()
  })
  const persist = createPersist(options, closing.signal)

  function complete(content: string, settings: object): Promise<Choice | Failure> {
    const fields = { model, messages: [{ role: 'user', content }], temperature: 0, ...settings, ...body }
    const text = JSON.stringify(Object.fromEntries(Object.entries(fields).filter(([name]) => !omit.includes(name))))
    return persist<Choice>(async (seconds) => {
      const result = await post(target, text, seconds, closing.signal)
      return isFailure(result) ? result : readChoice(result.json)
    })
  }
  const named = <T extends object>(result: T | Failure): T | Failure =>
    isFailure(result) ? { ...result, problem: `${target.url.origin}: ${result.problem}` } : result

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
