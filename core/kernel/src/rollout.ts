// Plays episodes of one turn or many. All of them advance together, one sampler call per turn.
import type { Completion, SampleOptions, SampleRequest, Sampler } from './engine.js'
import type { Tokenizer } from './model.js'
import { deriveSeed } from './random.js'
import type { Episode, Group, Task } from './records.js'
import type { Attempt, Environment } from './services.js'

export interface Players {
  environment: Environment
  sampler: Sampler
  tokenizer: Tokenizer
}

export interface RolloutOptions
  extends SampleOptions,
    Pick<SampleRequest, 'temperature' | 'topK' | 'topP' | 'maxTokens' | 'decoding'> {
  groupSize: number
  /** Mixed with the task, the sample and the turn. */
  seed: number
  /** Plays an environment's demonstrations, where it has them. Only training does. */
  demonstrate?: boolean
}

interface Play {
  attempt: Attempt
  episode: Episode
  seed: number
}

export async function rollOut(tasks: readonly Task[], players: Players, options: RolloutOptions): Promise<Group[]> {
  const plays: Play[][] = []
  const repeats = new Map<string, number>()
  for (const task of tasks) {
    // A task drawn twice in one step must not get the same replies twice.
    const repeat = repeats.get(task.id) ?? 0
    repeats.set(task.id, repeat + 1)
    const seed = deriveSeed(options.seed, task.id, repeat)
    const group = Array.from({ length: options.groupSize }, (_, index) => open(task, index, seed, players.environment))
    plays.push(await Promise.all(group))
  }
  const room = ({ episode: { promptIds, tokens } }: Play): number =>
    Math.min(options.maxTokens, players.sampler.contextLength - promptIds.length) - tokens.length

  let active = plays.flat()
  for (let turn = 0; active.length > 0; turn++) {
    const completions = await takeTurn(active, turn, room, players.sampler, options)
    const going = await Promise.all(active.map((play) => advance(play, completions.get(play)!, players.tokenizer)))
    active = active.filter((play, at) => {
      if (going[at] && room(play) <= 0) play.episode.stop = 'length'
      return going[at] && room(play) > 0
    })
  }
  return tasks.map((task, at) => ({ task, episodes: plays[at]!.map(({ episode }) => episode) }))
}

async function open(task: Task, index: number, seed: number, environment: Environment): Promise<Play> {
  // The group shares the environment's seed, so that its episodes face the same problem.
  const attempt = await environment.reset(task, { seed })
  const { promptIds, prefill } = attempt
  const episode: Episode = {
    taskId: task.id,
    index,
    promptIds,
    tokens: [],
    spans: [],
    text: prefill ?? '',
    ...(prefill && { prefill }),
    logprobs: [],
    entropies: [],
    stop: 'end',
  }
  return { attempt, episode, seed: deriveSeed(seed, index) }
}

async function takeTurn(
  active: Play[],
  turn: number,
  room: (play: Play) => number,
  sampler: Sampler,
  { temperature, topK, topP, decoding, demonstrate, signal, onProgress }: RolloutOptions,
): Promise<Map<Play, Completion>> {
  const completions = new Map<Play, Completion>()
  const byContext = new Map<string, { request: SampleRequest; plays: Play[] }>()
  for (const play of active) {
    const { attempt, episode } = play
    const tokens = demonstrate && attempt.demonstrate?.()
    if (tokens) {
      completions.set(play, { tokens, logprobs: [], entropies: [], stop: 'end', version: 0 })
      continue
    }
    const promptIds = [...episode.promptIds, ...episode.tokens]
    const request = {
      promptIds,
      seeds: [],
      maxTokens: room(play),
      stop: attempt.stop,
      temperature,
      topK,
      topP,
      decoding,
    }
    const key = JSON.stringify([promptIds, request.maxTokens, request.stop])
    const shared = byContext.get(key) ?? { request: request as SampleRequest, plays: [] }
    byContext.set(key, shared)
    shared.request.seeds.push(deriveSeed(play.seed, turn))
    shared.plays.push(play)
  }
  const batch = [...byContext.values()]
  const requests = batch.map(({ request }) => request)
  const results = requests.length > 0 ? await sampler.sample(requests, { signal, onProgress }) : []
  for (const [at, { plays }] of batch.entries()) {
    for (const [index, play] of plays.entries()) completions.set(play, results[at]![index]!)
  }
  return completions
}

/** Appends a turn and the environment's reply to it. True if the episode goes on. */
async function advance({ attempt, episode }: Play, completion: Completion, tokenizer: Tokenizer): Promise<boolean> {
  const { tokens, logprobs, entropies, stop, version } = completion
  const text = tokenizer.decode(stop === 'end' ? tokens.slice(0, -1) : tokens)
  episode.spans.push({ start: episode.tokens.length, end: episode.tokens.length + tokens.length, version })
  episode.tokens = episode.tokens.concat(tokens)
  episode.logprobs = episode.logprobs.concat(logprobs)
  episode.entropies = episode.entropies.concat(entropies)
  episode.text += text
  episode.stop = stop

  const next = await attempt.step({ text, tokens, stop })
  if (next.done) {
    if (next.outcome) episode.outcome = next.outcome
    return false
  }
  episode.tokens = episode.tokens.concat(next.observation.ids)
  episode.text += next.observation.text
  return true
}
