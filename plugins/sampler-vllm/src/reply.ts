// One reply from one server: the request's fields, and how the answer is checked and read.
import { type Completion, deriveSeed, type SampleRequest, type Tokenizer } from '@rlvr/core'
import { HttpError } from '@rlvr/http'

/** vLLM's limits. Stop strings past the limit are applied to the finished reply. */
const MAX_STOP_STRINGS = 4
const MAX_BIASES = 1024
const BANNED = -100
/** Spare ids that one reply may draw, besides one for each of its tokens. */
const MAX_EXTRA_DRAWS = 16

type Drawn = Pick<Completion, 'tokens' | 'logprobs'>

export interface Order {
  request: SampleRequest
  seed: number
  tokenizer: Tokenizer
  contextLength: number
}

/** Every field that shapes the distribution is sent, or the server would take it from generation_config.json. */
function fieldsOf({ request, tokenizer }: Order, prompt: number[], seed: number, room: number, banned: number[]) {
  return {
    prompt,
    // Reply j of a request gets seed + j, so each of our seeds needs a request. The prefix cache shares the prompt.
    n: 1,
    seed,
    max_tokens: room,
    min_tokens: 0,
    temperature: request.temperature,
    top_p: request.topP ?? 1,
    top_k: request.topK ?? 0,
    min_p: 0,
    repetition_penalty: 1,
    presence_penalty: 0,
    frequency_penalty: 0,
    watermarking: false,
    ...(banned.length > 0 && { logit_bias: Object.fromEntries(banned.slice(-MAX_BIASES).map((id) => [id, BANNED])) }),
    stop: request.stop?.filter(Boolean).slice(0, MAX_STOP_STRINGS) ?? [],
    stop_token_ids: request.ignoreStopIds ? [] : tokenizer.stopIds,
    ignore_eos: request.ignoreStopIds ?? false,
    // Stop strings are sought in the text, and may be special tokens.
    skip_special_tokens: false,
    spaces_between_special_tokens: false,
    logprobs: 0,
    return_token_ids: true,
    stream: false,
  }
}

function read(answer: unknown, prompt: number[], room: number): Drawn {
  const choice = Object(Object(answer).choices?.[0])
  const { token_ids: tokens, prompt_token_ids: echoed, finish_reason: reason } = choice
  const logprobs = choice.logprobs?.token_logprobs
  if (typeof reason !== 'string') throw new HttpError('bad-reply', 'sends something other than a completion')
  if (reason !== 'stop' && reason !== 'length')
    throw new HttpError('bad-reply', 'ends a completion before it is finished')
  if (!Array.isArray(tokens)) throw new HttpError('refused', 'returns no token ids. Upgrade it to vLLM 0.10.2 or later')
  if (Array.isArray(echoed) && String(echoed) !== String(prompt)) {
    throw new HttpError(
      'refused',
      "changes the prompt's ids. Reach vLLM directly, with nothing between that edits requests",
    )
  }
  const areIds = tokens.length > 0 && tokens.length <= room && tokens.every((id) => Number.isInteger(id) && id >= 0)
  if (!areIds || !Array.isArray(logprobs) || logprobs.length !== tokens.length || !logprobs.every(Number.isFinite)) {
    throw new HttpError('bad-reply', 'sends a completion whose ids or logprobs are malformed')
  }
  if (reason === 'length' && tokens.length < room) {
    throw new HttpError(
      'refused',
      `truncates a completion at ${tokens.length} of ${room} tokens. ` +
        'Start it with --generation-config vllm, and with the --max-model-len that the run began with',
    )
  }
  return { tokens, logprobs }
}

/** The fewest tokens whose text holds a stop string. A server may run past that point. */
function lengthAtStop(tokens: number[], { request: { stop = [] }, tokenizer }: Order): number | undefined {
  const holdsStop = (length: number): boolean => {
    const text = tokenizer.decode(tokens.slice(0, length))
    return stop.some((one) => text.includes(one))
  }
  if (stop.length === 0 || !holdsStop(tokens.length)) return undefined
  let [low, high] = [1, tokens.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (holdsStop(middle)) high = middle
    else low = middle + 1
  }
  return low
}

/** `complete` posts the fields to a server. The logprobs are as it gives them. */
export async function drawReply(
  order: Order,
  complete: (fields: object) => Promise<unknown>,
): Promise<Drawn & Pick<Completion, 'stop'>> {
  const { request, tokenizer, contextLength } = order
  // An empty stop string, which vLLM refuses, ends a reply at its first token.
  const limit = Math.min(request.stop?.includes('') ? 1 : request.maxTokens, contextLength - request.promptIds.length)
  let [tokens, logprobs]: [number[], number[]] = [[], []]
  // vLLM may draw a spare row of the embedding. Drawing again from there, without it, equals masking it.
  const banned: number[] = []
  while (tokens.length < limit) {
    const [prompt, room] = [request.promptIds.concat(tokens), limit - tokens.length]
    const seed = banned.length === 0 ? order.seed : deriveSeed(order.seed, banned.length)
    const drawn = read(await complete(fieldsOf(order, prompt, seed, room, banned)), prompt, room)
    const spare = drawn.tokens.findIndex((id) => id >= tokenizer.size)
    tokens = tokens.concat(drawn.tokens.slice(0, spare < 0 ? undefined : spare))
    logprobs = logprobs.concat(drawn.logprobs.slice(0, spare < 0 ? undefined : spare))
    if (spare < 0) break
    if (banned.push(drawn.tokens[spare]!) > limit + MAX_EXTRA_DRAWS) {
      throw new HttpError('refused', "keeps drawing ids that the tokenizer lacks. Check that it serves the run's model")
    }
  }

  const stopsAt = lengthAtStop(tokens, order)
  const length = stopsAt ?? tokens.length
  const isEnd = !request.ignoreStopIds && tokenizer.stopIds.includes(tokens[length - 1]!)
  const stop = isEnd ? 'end' : stopsAt === undefined && length >= limit ? 'length' : 'stop'
  return { tokens: tokens.slice(0, length), logprobs: logprobs.slice(0, length), stop }
}
