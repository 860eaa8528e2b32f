// "Try it": puts a question to a run's base and trained models. They load at the first question, and go when idle.
import { statSync } from 'node:fs'
import { type CommandContext, Kernel, messageOf, type Task, textEpisode, type Verdict } from '@rlvr/core'
import type { Generation, LoadedModel } from '@rlvr/inference'
import type { Run } from '@rlvr/run'
import type { Listed } from './catalog.js'
import type { Offer, Question, Speaker, Utterance } from './protocol.js'
import { statusOf } from './run.js'

/** What `rlvr ui` lends, so that a run's model and verifier can be loaded. */
export type Loader = Pick<CommandContext, 'plan' | 'host'>

const IDLE_MS = 10 * 60_000
const SPEAKERS: Speaker[] = ['base', 'trained']

export function offerFor(listed: Listed): Offer {
  const { run } = listed
  const status = statusOf(listed)
  if (status === 'running' || status === 'paused') return { obstacle: 'The run has not saved its final weights yet.' }
  if (status === 'crashed' || status === 'silent') return { obstacle: 'The run has not ended, so resume it first.' }
  const usages = run.config()?.stages.flatMap(({ name }) => run.usages(name) ?? []) ?? []
  return { domains: [...new Set(usages.flatMap(({ domain }) => domain ?? []))] }
}

/** One run's models and verifier. */
class Cast {
  private readonly models: Partial<Record<Speaker, LoadedModel>> = {}
  private kernel: Kernel | undefined
  private readonly loader: Loader
  readonly warnings: string[] = []

  constructor(
    readonly key: string,
    private readonly run: Run,
    private readonly domain: string | undefined,
    { plan, host }: Loader,
  ) {
    const message: Loader['host']['reporter']['message'] = ({ level, text }) => {
      if (level === 'warn') this.warnings.push(text)
    }
    this.loader = { plan, host: { ...host, reporter: { message, progress() {} } } }
  }

  async model(speaker: Speaker): Promise<LoadedModel> {
    const { loadModel } = await import('@rlvr/inference')
    const options = { domain: this.domain, checkpoint: speaker === 'base' ? 'base' : undefined }
    this.models[speaker] ??= await loadModel(this.run.folder, options, this.loader)
    return this.models[speaker]
  }

  /** As the last stage's test would. Undefined in a run with no verifier. */
  async judge(task: Task, { text, stop }: Generation): Promise<Verdict | undefined> {
    if (!this.kernel) {
      const plan = await this.loader.plan({ run: this.run.folder, asTrained: true })
      this.kernel = new Kernel({ ...plan, stages: plan.stages.slice(-1) }, this.loader.host)
    }
    const grader = await this.kernel.find('grader')
    return (await grader?.grade(task, { ...textEpisode(task, text), stop }))?.verdict ?? undefined
  }

  async close(): Promise<void> {
    await Promise.allSettled([...Object.values(this.models), this.kernel].map((one) => one?.close()))
  }
}

export class Playground {
  private cast: Cast | undefined
  private idle: NodeJS.Timeout | undefined
  /** Questions take turns, since one may unload what another uses. */
  private turn: Promise<unknown> = Promise.resolve()

  constructor(private readonly loader: Loader) {}

  ask(run: Run, question: Question, say: (utterance: Utterance) => void, signal: AbortSignal): Promise<void> {
    const asking = this.turn.then(() => this.answer(run, question, say, signal))
    this.turn = asking.catch(() => {})
    return asking
  }

  async close(): Promise<void> {
    clearTimeout(this.idle)
    await this.turn
    await this.unload()
  }

  private async unload(): Promise<void> {
    const { cast } = this
    this.cast = undefined
    await cast?.close()
  }

  private async answer(run: Run, question: Question, say: (utterance: Utterance) => void, signal: AbortSignal) {
    const { prompt, context, reference, domain } = question
    // A resumed run has other weights.
    const key = JSON.stringify([run.folder, domain, statSync(run.paths.summary).mtimeMs])
    clearTimeout(this.idle)
    if (this.cast?.key !== key) await this.unload()
    this.cast ??= new Cast(key, run, domain, this.loader)
    const { cast } = this
    try {
      for (const speaker of SPEAKERS) {
        signal.throwIfAborted()
        for await (const chunk of (await cast.model(speaker)).stream({ prompt, context }, { signal })) {
          say({ speaker, delta: chunk.delta })
          if (!chunk.stop) continue
          const judging =
            reference === undefined ? undefined : cast.judge({ id: 'question', ...question }, chunk as Generation)
          const verdict = await judging?.catch(
            (error) => void cast.warnings.push(`There is no verdict: ${messageOf(error)}`),
          )
          say({ speaker, answer: chunk.answer ?? null, cutOff: chunk.stop === 'length', verdict })
        }
      }
    } finally {
      for (const warning of new Set(cast.warnings.splice(0))) say({ warning })
      this.idle = setTimeout(() => void this.unload(), IDLE_MS).unref()
    }
  }
}
