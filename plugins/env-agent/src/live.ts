// The user's agent at work on one task: each time it is asked, it either calls the model or ends.
import { type Action, codeOf, type Host, rejected, type Task } from '@rlvr/core'
import { type Fault, verdictFor, withDeadline } from '@rlvr/faults'
import { redact } from '@rlvr/run'
import type { ReplyEvent } from '@rlvr/server'
import type { Launch } from './agents/agent.js'
import { asReply, asScore, broken, type Ending } from './ending.js'
import type { Endpoint } from './endpoint.js'
import type { AssistantTurn, Prepare, Request } from './prompts.js'
import { Requests } from './requests.js'
import type { AgentOptions } from './schema.js'
import { visiblePart } from './task.js'

/** One turn of the policy, in the forms that its readers need. */
export interface Answer {
  action: Action
  events: ReplyEvent[]
  message: AssistantTurn
}

/** Whoever puts requests to the policy. It takes the answer to its last one, if any, and makes its next move. */
export type Asker = (answer?: Answer) => Promise<Request | Ending>

export interface Staging {
  options: AgentOptions
  launch: Launch
  endpoint: Endpoint
  prepare: Prepare
  signal: Host['signal']
  warn(text: string): void
}

export async function startAgent(
  task: Task,
  seed: number,
  { options, launch, endpoint, prepare, signal, warn }: Staging,
): Promise<{ ask: Asker; close(): Promise<void> }> {
  const requests = new Requests(prepare)
  const { revoke, ...access } = await endpoint(requests)
  const over = new AbortController()
  const actions: Action[] = []
  let agent: ReturnType<Launch> | undefined
  let ended: Promise<Ending> | undefined
  let refusal: unknown

  async function move(): Promise<Request | Ending> {
    agent ??= launch({ ...access, task: visiblePart(task, options.fields), seed, signal: over.signal })
    ended ??= agent.output.then(options.output === 'score' ? asScore : asReply, (error: unknown) => {
      if (codeOf(error) === 'no-agent') refusal = error
      throw error
    })
    return Promise.race([ended, requests.next()])
  }

  /** Once the policy has spoken, a failure counts against it, unless it looks like an outage. */
  function failure(fault: Fault): Ending {
    // Some SDKs throw at a reply that was cut off.
    if (actions.at(-1)?.stop === 'length') return { ruling: rejected('cut-off') }
    if (requests.hasOverflowed && actions.length > 0) return { ruling: rejected('context-limit') }
    const said = fault.kind === 'timeout' ? `the agent ${fault.message}` : fault.message
    // It goes into the run folder, and may quote the agent's variables.
    const message = redact(said.replaceAll(access.apiKey, '[secret]')) as string
    const isBlameless = actions.length === 0 || fault.kind === 'infrastructure'
    return { ruling: verdictFor('environment', { ...fault, message }, isBlameless) }
  }

  async function ask(answer?: Answer): Promise<Request | Ending> {
    if (answer) {
      actions.push(answer.action)
      requests.answer(answer.events)
    }
    const onSlow = (): void =>
      warn(`Waiting for the agent on the task "${task.id}". It times out after ${options.timeout} s.`)
    // Agents share the processor, so one's time starts anew whenever another gets on.
    const outcome = await withDeadline(move, {
      seconds: options.timeout,
      signal,
      queue: endpoint,
      input: actions.map(({ text }) => text),
      onSlow,
    })
    if (refusal) throw refusal
    if (outcome.fault) return failure(outcome.fault)
    if (answer || 'question' in outcome.value) return outcome.value
    return broken('the agent ended without calling the model. It must use the base URL and the key that it is given')
  }

  async function close(): Promise<void> {
    revoke()
    // A program is stopped first, so that it does not go on to handle the errors that follow.
    await agent?.stop()
    over.abort(new Error('The episode is over.'))
    requests.refuseAll()
  }
  return { ask, close }
}
