// One episode as it grows: its tokens, its sequences and the room that is left.
import {
  type Action,
  type Completion,
  type Episode,
  type Observation,
  type SampleRequest,
  type Tokenizer,
  type Turn,
  type TurnLimits,
  textEpisode,
} from '@rlvr/contracts'
import type { Fault } from '@rlvr/faults'
import type { Session } from './session.js'

export class Play {
  readonly episode: Episode
  /** The turns that the policy took. */
  readonly actions: Action[] = []
  /** What ended it, if the environment failed. */
  fault: Fault | undefined
  /** All the tokens of each sequence. */
  private readonly contexts: number[][] = []
  private sequence = 0
  /** Tokens that count towards `maxTokens`, which prompts do not. */
  private spent = 0
  /** Of the coming turn. */
  private prefill = ''
  private turnLimits: TurnLimits | undefined

  constructor(
    readonly session: Session,
    index: number,
    readonly seed: number,
    private readonly limits: { maxTokens: number; contextLength: number },
  ) {
    this.episode = { ...textEpisode(session.task, ''), index }
  }

  /** What the policy reads for its coming turn. */
  get context(): number[] {
    return this.contexts[this.sequence]!
  }

  /** True if the episode has a first turn. */
  async open(): Promise<boolean> {
    const opened = await this.session.open()
    this.fault = opened.fault
    if (opened.fault) return false
    const { promptIds, prefill = '', ruling } = opened.value
    Object.assign(this.episode, { promptIds }, prefill && { prefill }, ruling && { ruling })
    this.contexts.push([...promptIds])
    this.prefill = prefill
    return !ruling
  }

  request(): Pick<SampleRequest, 'promptIds' | 'maxTokens' | 'stop'> {
    const { stop, maxTokens = Infinity } = this.turnLimits ?? this.session.attempt
    const room = Math.min(this.limits.maxTokens - this.spent, this.limits.contextLength - this.context.length)
    return { promptIds: this.context, maxTokens: Math.min(maxTokens, room), stop }
  }

  /** Appends a turn and the environment's reply to it. True if the episode goes on. */
  async advance(completion: Completion, tokenizer: Tokenizer): Promise<boolean> {
    const { episode, prefill } = this
    const { tokens, logprobs, stop } = completion
    const action = { text: tokenizer.decode(stop === 'end' ? tokens.slice(0, -1) : tokens), tokens, stop, logprobs }
    const turn: Turn = { text: prefill + action.text, ...(prefill && { prefill }) }
    this.record(turn, completion)

    this.actions.push(action)
    const stepped = await this.session.step(action)
    this.fault = stepped.fault
    if (stepped.fault) return false
    const next = stepped.value
    if (next.outcome) episode.outcome = next.outcome
    if (!next.done) {
      turn.observation = next.observation.text
      episode.turns ??= [turn]
      if (this.observe(next.observation)) return true
      episode.stop = 'length'
    } else if (next.result !== undefined) episode.result = next.result
    if (next.ruling) episode.ruling = next.ruling
    return false
  }

  private record(turn: Turn, { tokens, logprobs, entropies, stop, version }: Completion): void {
    const { episode, sequence } = this
    const start = episode.tokens.length
    episode.spans.push({ start, end: start + tokens.length, version, ...(sequence > 0 && { sequence }) })
    episode.tokens = episode.tokens.concat(tokens)
    episode.logprobs = episode.logprobs.concat(logprobs)
    episode.entropies = episode.entropies.concat(entropies)
    episode.text += (episode.turns && !episode.text.endsWith('\n') ? '\n' : '') + turn.text
    episode.turns?.push(turn)
    episode.stop = stop
    this.contexts[sequence] = this.context.concat(tokens)
    this.spent += tokens.length
  }

  /** An observation that leaves no room for a reply stays out of the tokens, so that no episode exceeds its limit. */
  private observe({ ids, prefill = '', sequence = this.sequence, limits }: Observation): boolean {
    const earlier = this.contexts[sequence]
    if (!earlier && sequence !== this.contexts.length)
      throw new Error(`The environment chose sequence ${sequence}, but the next new one is ${this.contexts.length}.`)
    const [context, spent] = earlier ? [earlier.concat(ids), this.spent + ids.length] : [[...ids], this.spent]
    if (spent >= this.limits.maxTokens || context.length >= this.limits.contextLength) return false
    this.episode.tokens = this.episode.tokens.concat(ids)
    this.contexts[sequence] = context
    Object.assign(this, { sequence, spent, prefill, turnLimits: limits })
    return true
  }
}
