// Plays episodes of one turn or many. All of them advance together, one sampler call per turn.
import type {
  Completion,
  Environment,
  Episode,
  Group,
  SampleOptions,
  SampleRequest,
  Sampler,
  Task,
  Tokenizer,
} from '@rlvr/contracts'
import { ruleOnFailures } from './failures.js'
import { Play } from './play.js'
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

/** An episode in which the environment fails gets a `ruling`, and the others go on. Every episode is closed on return. */
export async function rollOut(tasks: readonly Task[], players: Players, options: RolloutOptions): Promise<Group[]> {
  const { settings, host } = players.context ?? defaultContext()
  // Once this call has ended, by an error too, nothing that it started goes on.
  const ending = new AbortController()
  const signal = AbortSignal.any([options.signal ?? host.signal, ending.signal])
  const context = { settings, host: { signal, reporter: host.reporter } }
  const limits = { maxTokens: options.maxTokens, contextLength: players.sampler.contextLength }
  const repeats = new Map<string, number>()
  const groups = tasks.map((task) => {
    // A task drawn twice in one step must not get the same replies twice.
    const repeat = repeats.get(task.id) ?? 0
    repeats.set(task.id, repeat + 1)
    // The group shares the environment's seed, so that its episodes face the same problem.
    const seed = deriveSeed(options.seed, task.id, repeat)
    return Array.from({ length: options.groupSize }, (_, index) => {
      const session = new Session(players.environment, task, { seed }, context)
      return new Play(session, index, deriveSeed(seed, index), limits)
    })
  })
  const plays = groups.flat()
  const { maxOpen = Infinity } = players.environment
  try {
    for (let from = 0; from < plays.length; from += maxOpen) {
      const wave = plays.slice(from, from + maxOpen)
      const onProgress: RolloutOptions['onProgress'] = (done, total, turn) =>
        options.onProgress?.(from + done, plays.length - wave.length + total, turn)
      await playTurns(wave, players, { ...options, onProgress })
      await ruleOnFailures(wave, players.tokenizer)
    }
  } catch (error) {
    ending.abort()
    throw error
  } finally {
    await Promise.all(plays.map(({ session }) => session.close()))
  }
  return tasks.map((task, at) => ({ task, episodes: groups[at]!.map(({ episode }) => episode) }))
}

async function playTurns(plays: Play[], players: Players, options: RolloutOptions): Promise<void> {
  let hasTurns = false
  async function end(play: Play): Promise<false> {
    await play.session.close()
    if (!play.fault) options.onEpisode?.(play.session.task, play.episode)
    return false
  }
  async function goesOn(play: Play, completion: Completion): Promise<boolean> {
    if (!(await play.advance(completion, players.tokenizer))) return end(play)
    hasTurns = true
    return true
  }
  const opened = await Promise.all(plays.map(async (play) => (await play.open()) || end(play)))
  let active = plays.filter((_, at) => opened[at])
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
    const tokens = demonstrate && play.session.attempt.demonstrate?.()
    if (tokens) {
      const fitting = tokens.slice(0, sampler.contextLength - play.context.length)
      const stop =
        fitting.length < tokens.length ? 'length' : tokenizer.stopIds.includes(tokens.at(-1)!) ? 'end' : 'stop'
      completions.set(play, { tokens: fitting, logprobs: [], entropies: [], stop, version: 0 })
      continue
    }
    const asked = play.request()
    const request = { ...asked, seeds: [], temperature, topK, topP, decoding }
    const key = JSON.stringify(asked)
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
