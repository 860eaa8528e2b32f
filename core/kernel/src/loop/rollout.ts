// Plays episodes of one turn or many. All of them advance together, one sampler call per turn.
import {
  type Completion,
  type Environment,
  type Episode,
  type Group,
  type SampleOptions,
  type SampleRequest,
  type Sampler,
  type Task,
  type Tokenizer,
  type Turn,
  textEpisode,
} from '@rlvr/contracts'
import { type Played, ruleOnFailures } from './failures.js'
import { deriveSeed } from './seed.js'
import { defaultContext, type RunContext, Session } from './session.js'

export interface Players {
  environment: Environment
  sampler: Sampler
  tokenizer: Tokenizer
  /** Without it, the environment gets the default deadlines. */
  context?: RunContext
}

export interface RolloutOptions
  extends Omit<SampleOptions, 'onReply' | 'onProgress'>,
    Pick<SampleRequest, 'temperature' | 'topK' | 'topP' | 'maxTokens' | 'decoding'> {
  groupSize: number
  /** Mixed with the task, the sample and the turn. */
  seed: number
  /** Plays an environment's demonstrations, where it has them. Only training does. */
  demonstrate?: boolean
  /** Gets each episode as it ends. With it, the environment answers a reply while others are still being sampled. */
  onEpisode?: (task: Task, episode: Episode) => void
  /** Counts the completions of each turn anew. `turn`, from 0, is given once an episode is known to have several. */
  onProgress?: (done: number, total: number, turn?: number) => void
}

interface Play extends Played {
  seed: number
  /** The most tokens after the prompt. */
  limit: number
  /** What the coming turn starts with. */
  prefill: string
}

/** An episode in which the environment fails gets a `ruling`, and the others go on. Every episode is closed on return. */
export async function rollOut(tasks: readonly Task[], players: Players, options: RolloutOptions): Promise<Group[]> {
  const { settings, host } = players.context ?? defaultContext()
  // Once this call has ended, by an error too, nothing that it started goes on.
  const ending = new AbortController()
  const signal = AbortSignal.any([options.signal ?? host.signal, ending.signal])
  const context = { settings, host: { signal, reporter: host.reporter } }
  const repeats = new Map<string, number>()
  const groups = tasks.map((task) => {
    // A task drawn twice in one step must not get the same replies twice.
    const repeat = repeats.get(task.id) ?? 0
    repeats.set(task.id, repeat + 1)
    // The group shares the environment's seed, so that its episodes face the same problem.
    const seed = deriveSeed(options.seed, task.id, repeat)
    return Array.from({ length: options.groupSize }, (_, index): Play => {
      const [session, episode] = [new Session(players.environment, task, seed, context), textEpisode(task, '')]
      return {
        session,
        episode: { ...episode, index },
        actions: [],
        seed: deriveSeed(seed, index),
        limit: 0,
        prefill: '',
      }
    })
  })
  const plays = groups.flat()
  try {
    await Promise.all(plays.map((play) => open(play, players.sampler, options)))
    await playTurns(
      plays.filter(({ fault }) => !fault),
      players,
      options,
    )
    await ruleOnFailures(plays, players.tokenizer)
  } catch (error) {
    ending.abort()
    throw error
  } finally {
    await Promise.all(plays.map(({ session }) => session.close()))
  }
  return tasks.map((task, at) => ({ task, episodes: groups[at]!.map(({ episode }) => episode) }))
}

async function open(play: Play, { contextLength }: Sampler, { maxTokens }: RolloutOptions): Promise<void> {
  const opened = await play.session.open()
  play.fault = opened.fault
  if (opened.fault) return
  const { promptIds, prefill = '' } = opened.value
  Object.assign(play.episode, { promptIds }, prefill && { prefill })
  Object.assign(play, { prefill, limit: Math.min(maxTokens, contextLength - promptIds.length) })
}

async function playTurns(plays: Play[], players: Players, options: RolloutOptions): Promise<void> {
  let hasTurns = false
  async function goesOn(play: Play, completion: Completion): Promise<boolean> {
    if (await advance(play, completion, players.tokenizer)) {
      hasTurns = true
      return true
    }
    await play.session.close()
    if (!play.fault) options.onEpisode?.(play.session.task, play.episode)
    return false
  }
  let active = plays
  for (let turn = 0; active.length > 0; turn++) {
    const answers = new Map<Play, Promise<boolean>>()
    const answer = (play: Play, completion: Completion): void => {
      const answering = goesOn(play, completion)
      // A failure is thrown below, once the sampler has returned.
      answering.catch(() => {})
      answers.set(play, answering)
    }
    const onProgress = (done: number, total: number) => options.onProgress?.(done, total, hasTurns ? turn : undefined)
    const completions = await takeTurn(active, turn, players, { ...options, onProgress }, options.onEpisode && answer)
    for (const play of active) if (!answers.has(play)) answer(play, completions.get(play)!)
    const going = await Promise.all(active.map((play) => answers.get(play)))
    active = active.filter((_, at) => going[at])
  }
}

async function takeTurn(
  active: Play[],
  turn: number,
  { sampler, tokenizer }: Players,
  { temperature, topK, topP, decoding, demonstrate, willTrain, signal, onProgress }: RolloutOptions,
  answer: ((play: Play, completion: Completion) => void) | undefined,
): Promise<Map<Play, Completion>> {
  const completions = new Map<Play, Completion>()
  const byContext = new Map<string, { request: SampleRequest; plays: Play[] }>()
  for (const play of active) {
    const [{ episode }, { attempt }] = [play, play.session]
    const tokens = demonstrate && attempt.demonstrate?.()
    if (tokens) {
      const fitting = tokens.slice(0, sampler.contextLength - episode.promptIds.length - episode.tokens.length)
      const stop =
        fitting.length < tokens.length ? 'length' : tokenizer.stopIds.includes(tokens.at(-1)!) ? 'end' : 'stop'
      completions.set(play, { tokens: fitting, logprobs: [], entropies: [], stop, version: 0 })
      continue
    }
    const promptIds = [...episode.promptIds, ...episode.tokens]
    const request = {
      promptIds,
      seeds: [],
      maxTokens: play.limit - episode.tokens.length,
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
  const onReply: SampleOptions['onReply'] = answer && ((at, index, reply) => answer(batch[at]!.plays[index]!, reply))
  const results = requests.length > 0 ? await sampler.sample(requests, { signal, willTrain, onProgress, onReply }) : []
  for (const [at, { plays }] of batch.entries()) {
    for (const [index, play] of plays.entries()) completions.set(play, results[at]![index]!)
  }
  return completions
}

/** Appends a turn and the environment's reply to it. True if the episode goes on. */
async function advance(play: Play, completion: Completion, tokenizer: Tokenizer): Promise<boolean> {
  const { session, episode, prefill } = play
  const { tokens, logprobs, entropies, stop, version } = completion
  const text = tokenizer.decode(stop === 'end' ? tokens.slice(0, -1) : tokens)
  const turn: Turn = { text: prefill + text, ...(prefill && { prefill }) }
  episode.spans.push({ start: episode.tokens.length, end: episode.tokens.length + tokens.length, version })
  episode.tokens = episode.tokens.concat(tokens)
  episode.logprobs = episode.logprobs.concat(logprobs)
  episode.entropies = episode.entropies.concat(entropies)
  episode.text += (episode.turns && !episode.text.endsWith('\n') ? '\n' : '') + turn.text
  episode.turns?.push(turn)
  episode.stop = stop

  play.actions.push({ text, tokens, stop })
  const stepped = await session.step({ text, tokens, stop })
  play.fault = stepped.fault
  if (stepped.fault) return false
  const next = stepped.value
  if (next.outcome) episode.outcome = next.outcome
  if (next.done) {
    if (next.ruling) episode.ruling = next.ruling
    return false
  }
  const { observation } = next
  turn.observation = observation.text
  episode.turns ??= [turn]
  // An observation that leaves no room for a reply stays out of the tokens, so that no episode exceeds its limit.
  if (episode.tokens.length + observation.ids.length >= play.limit) {
    episode.stop = 'length'
    return false
  }
  episode.tokens = episode.tokens.concat(observation.ids)
  play.prefill = observation.prefill ?? ''
  return true
}
