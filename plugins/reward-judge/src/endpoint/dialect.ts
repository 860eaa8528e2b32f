// Finds out which of our fields a server takes. Reasoning models refuse several, and name one at a time.
import type { PluginContext } from '@rlvr/core'
import type { Reply } from '@rlvr/http'
import type { EndpointOptions } from './options.js'
import { type Choice, readChoice } from './reply.js'

export interface Question {
  content: string
  maxTokens: number
  /** `maxTokens` is only an offer: where the server has less room, its own limit will do. */
  isOffer?: boolean
  probability?: boolean
}

const ALTERNATIVES = 10
const LIMIT = /\bmax_?(completion_?|output_?)?tokens\b/i
/** How a refusal names each field, in the order in which they are given up. */
const MENTIONS = {
  max_tokens: LIMIT,
  temperature: /\btemperature\b/i,
  top_logprobs: /logprobs\b/i,
  logprobs: /\blogprobs\b/i,
  max_completion_tokens: LIMIT,
}

function fieldsFor({ maxTokens, probability }: Question, refused: Set<string>): object {
  const fields = {
    temperature: 0,
    [refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    // Some servers refuse a request for logprobs, so it is made only where they are used.
    ...(probability && { logprobs: true, top_logprobs: ALTERNATIVES }),
  }
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !refused.has(name)))
}

/** The first of `fields` that a refusal names. OpenAI refuses logprobs with a 403. */
function blamedOf(fields: string[], { status, error, json }: Reply): string | undefined {
  if (![400, 403, 422].includes(status)) return undefined
  const said = `${Object(json).error?.param} ${error?.message}`
  return Object.entries(MENTIONS).find(([field, mention]) => fields.includes(field) && mention.test(said))?.[0]
}

/** Some of OpenAI's models answer with an error, not an empty reply, when their thinking uses up the tokens. */
const ranOutOfTokens = ({ status, text }: Reply): boolean =>
  status === 400 && text.includes('model output limit was reached')

export class Dialect {
  private readonly refused = new Set<string>()

  constructor(
    private readonly post: (json: object, seconds: number) => Promise<Reply>,
    private readonly options: EndpointOptions,
    private readonly log: PluginContext['log'],
  ) {}

  get refusesLogprobs(): boolean {
    return this.refused.has('logprobs')
  }

  /** One attempt at a question, however many fields it has to give up. Those in the option `body` always stay. */
  async send(question: Question, seconds: number): Promise<Choice> {
    const { model, body, omit } = this.options
    const messages = [{ role: 'user', content: question.content }]
    const mayGo = (name: string): boolean => !(name in body) && (name !== 'max_completion_tokens' || !!question.isOffer)
    const without = new Set(this.refused)
    const end = performance.now() + 1000 * seconds
    for (let left = seconds; ; left = Math.max(0, end - performance.now()) / 1000) {
      const fields = { model, messages, ...fieldsFor(question, without), ...body }
      const json = Object.fromEntries(Object.entries(fields).filter(([name]) => !omit.includes(name)))
      const reply = await this.post(json, left)
      if (!reply.error || ranOutOfTokens(reply)) {
        // Only now is it sure that they were the cause. An error may name a field by quoting the prompt.
        for (const field of without) this.learn(field)
        return reply.error ? { text: '', cutOff: true, tokens: [] } : readChoice(reply.json)
      }
      const blamed = blamedOf(Object.keys(json).filter(mayGo), reply)
      if (!blamed) throw reply.error
      without.add(blamed)
    }
  }

  private learn(field: string): void {
    // An offer that was too large says nothing of a smaller limit.
    if (this.refused.has(field) || field === 'max_completion_tokens') return
    this.refused.add(field)
    const { model } = this.options
    if (field === 'logprobs') this.log.warn(`${model} refuses to give logprobs, so its soft scores are 1 or 0.`)
    if (field === 'temperature') this.log.info(`${model} refuses a temperature of 0, so its verdicts may vary.`)
  }
}
