// One episode's dealings with an environment that may throw, hang or meet an outage.
import { isDeepStrictEqual } from 'node:util'
import {
  type Action,
  type Attempt,
  type Environment,
  type Host,
  InputError,
  isInputError,
  printable,
  quietHost,
  type ResetOptions,
  type Task,
  type Transition,
} from '@rlvr/contracts'
import { type Fault, type Limit, type Outcome, Retries, show, unlessStopped, withDeadline } from '@rlvr/faults'
import { type RunSettings, settingsSchema } from '../plan/settings.js'

/** Where the deadlines come from and the warnings go. A plugin's `ctx` is one, and so is a kernel. */
export interface RunContext {
  settings: Pick<RunSettings, 'environmentTimeout' | 'retrySeconds'>
  host: Pick<Host, 'signal' | 'reporter'>
}

const { environmentTimeout, retrySeconds } = settingsSchema.properties

export const defaultContext = (): RunContext => ({
  settings: { environmentTimeout: environmentTimeout.default, retrySeconds: retrySeconds.default },
  host: quietHost(),
})

/** What an environment's sessions share. */
const records = new WeakMap<Environment, { retries: Retries; warnedAt: number }>()
const WARN_EVERY_MS = 10_000

/**
 * A failed step may leave its attempt in any state. So the attempt is closed, and the step is tried again in a new
 * one, after the same seed and actions have brought that to the same point.
 */
export class Session {
  /** The turns that the environment has answered. */
  private readonly history: { action: Action; shown: number[] }[] = []
  private readonly shared
  private promptIds: number[] | undefined
  private current: Attempt | undefined
  /** False once a new attempt has shown the policy something else than the first one did. */
  private isFaithful = true
  private isClosed = false
  private readonly closing: Promise<unknown>[] = []

  constructor(
    private readonly environment: Environment,
    readonly task: Task,
    private readonly options: ResetOptions,
    private readonly context: RunContext,
  ) {
    this.shared = records.get(environment) ?? { retries: new Retries(), warnedAt: -Infinity }
    records.set(environment, this.shared)
  }

  /** The attempt that is open now. */
  get attempt(): Attempt {
    return this.current!
  }

  open(): Promise<Outcome<Attempt>> {
    return this.persist(() => this.reset())
  }

  async step(action: Action): Promise<Outcome<Transition>> {
    let failure: Fault | undefined
    const outcome = await this.persist(async () => {
      const tried = await this.stepOnce(action)
      failure ??= tried.fault
      return tried
    })
    if (outcome.fault) return outcome
    if (!this.isFaithful) {
      const message = `${failure?.message}, and the same seed and actions then gave a different episode`
      return { fault: { kind: 'infrastructure', message } }
    }
    if (!outcome.value.done) this.history.push({ action, shown: outcome.value.observation.ids })
    return outcome
  }

  /** Plays `actions` in a new attempt, with no retries, and gives the first fault. */
  async tryOut(actions: readonly Action[]): Promise<Fault | undefined> {
    const other = new Session(this.environment, this.task, this.options, this.context)
    try {
      for (const action of actions) {
        const outcome = await other.stepOnce(action)
        if (outcome.fault || outcome.value.done) return outcome.fault
      }
      return undefined
    } finally {
      await other.close()
    }
  }

  /** Settles when every attempt that it opened has closed. It may be called again. */
  async close(): Promise<void> {
    this.isClosed = true
    this.drop()
    await Promise.all(this.closing)
  }

  private persist<T>(call: () => Promise<Outcome<T>>): Promise<Outcome<T>> {
    const { settings, host } = this.context
    const onWait = ({ message }: Fault): void => this.warn(`The environment is failing (${message}). Trying again.`)
    return this.shared.retries.run(call, { seconds: settings.retrySeconds, signal: host.signal, onWait })
  }

  private async reset(): Promise<Outcome<Attempt>> {
    const { environment, task, options } = this
    let isLate = false
    let refusal: InputError | undefined
    const outcome = await this.call('reset', { input: task }, async () => {
      try {
        const attempt = await environment.reset(task, { ...options })
        if (isLate || this.isClosed) this.release(attempt)
        else this.current = attempt
        if (Array.isArray(attempt?.promptIds) && typeof attempt.step === 'function') return attempt
        throw new InputError(`The environment's reset on the task "${task.id}" must return { promptIds, step }.`)
      } catch (error) {
        if (isInputError(error)) refusal = error
        throw error
      }
    })
    isLate = true
    // A wrong config or row would be refused every time.
    if (refusal) throw refusal
    if (outcome.fault) return outcome
    this.promptIds ??= outcome.value.promptIds
    this.isFaithful = isDeepStrictEqual(outcome.value.promptIds, this.promptIds)
    return outcome
  }

  private async stepOnce(action: Action): Promise<Outcome<Transition>> {
    if (!this.current) {
      const opened = await this.reset()
      if (opened.fault) return opened
      for (const past of this.history) {
        const outcome = await this.act(past.action)
        if (outcome.fault) return outcome
        const { value } = outcome
        this.isFaithful &&= !value.done && isDeepStrictEqual(value.observation.ids, past.shown)
        if (value.done) return outcome
      }
    }
    return this.act(action)
  }

  private async act(action: Action): Promise<Outcome<Transition>> {
    const { attempt } = this
    const limit = { input: action.text, ...(attempt.ownDeadline && { seconds: Infinity }) }
    const outcome = await this.call('step', limit, async () => {
      const next = await attempt.step(action)
      if (next?.done || Array.isArray(next?.observation?.ids)) return next
      throw new Error(
        `malformed transition: ${show(next)}. Return { done: true }, or { done: false, observation: { ids, text } }.`,
      )
    })
    if (outcome.fault) this.drop()
    return outcome
  }

  private call<T>(method: keyof Environment | keyof Attempt, limit: Partial<Limit>, work: () => Promise<T>) {
    const { environment: queue, context } = this
    const isOwn = queue.ownDeadline && method !== 'close'
    const { seconds = isOwn ? Infinity : context.settings.environmentTimeout } = limit
    const onSlow = (): void =>
      this.warn(
        `Waiting for the environment's ${method} on the task "${this.task.id}". It fails after ${seconds} s (run.environmentTimeout).`,
      )
    return withDeadline(work, {
      signal: context.host.signal,
      queue,
      seconds,
      ...(seconds < Infinity && { onSlow }),
      ...limit,
    })
  }

  private drop(): void {
    this.release(this.current)
    this.current = undefined
  }

  /** The episode is over by now, so a failure to close does not change its reward. */
  private release(attempt: Attempt | undefined): void {
    if (!attempt?.close) return
    const close = async (): Promise<void> => {
      const { fault } = await this.call('close', { signal: undefined }, async () => attempt.close!())
      if (fault) this.warn(`An episode of the task "${this.task.id}" could not be closed: ${fault.message}`)
    }
    this.closing.push(unlessStopped(close, this.context.host.signal, () => {}))
  }

  /** A round's episodes tend to meet the same trouble together, so one speaks for all. */
  private warn(text: string): void {
    if (performance.now() - this.shared.warnedAt < WARN_EVERY_MS) return
    this.shared.warnedAt = performance.now()
    this.context.host.reporter.message({ level: 'warn', from: 'run', text: printable(text) })
  }
}

/** An attempt that has been closed, and is only for reading. */
export type Opening = Omit<Attempt, 'step' | 'close'>

/** How an episode of `task` would begin. Unless it must be `exact`, the environment may give an estimate. */
export async function peek(
  environment: Environment,
  task: Task,
  context = defaultContext(),
  { exact = false } = {},
): Promise<Opening> {
  const session = new Session(environment, task, { seed: 0, peek: !exact }, context)
  try {
    const outcome = await session.open()
    if (!outcome.fault) return outcome.value
    const message = printable(`The environment's reset on the task "${task.id}" failed: ${outcome.fault.message}`)
    throw Object.assign(new Error(message), { code: outcome.fault.kind })
  } finally {
    await session.close()
  }
}
