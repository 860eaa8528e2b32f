// One episode, in a session of its own.
import { type Attempt, accepted, type Json, rejected, type Task, type Verdict } from '@rlvr/core'
import { type Dialogue, isObject, paragraphs, rewordQuestion, withSystem } from '@rlvr/core/helpers'
import type { Actions } from './actions.js'
import type { OpenEnvOptions } from './schema.js'
import { type Address, type Observed, openSocket, outage, type Refusal } from './socket.js'

export interface Setting {
  options: OpenEnvOptions
  address: Address
  actions: Actions
  dialogue: Dialogue
}

/** A tool's result comes wrapped, and with a copy of itself as data. */
function resultOf({ result, error }: Observed['observation']): Json {
  if (isObject(error)) return `Error: ${error.message}`
  const parts = isObject(result) && Array.isArray(result.content) ? result.content : undefined
  return parts?.map((part) => Object(part).text ?? '').join('\n') ?? result ?? ''
}

function textOf({ observation }: Observed, show: string[] | undefined): string {
  const fields = Object.entries(observation).filter(
    ([name, value]) => show?.includes(name) ?? (name !== 'metadata' && value !== null),
  )
  const shown =
    !show && 'tool_name' in observation
      ? resultOf(observation)
      : fields.length === 1
        ? fields[0]![1]
        : fields.length > 0
          ? Object.fromEntries(fields)
          : ''
  return typeof shown === 'string' ? shown : JSON.stringify(shown)
}

const problemIn = ({ message, errors = [] }: Refusal): string =>
  errors
    .slice(0, 3)
    .map(({ loc, msg }) => `${loc.join('.')}: ${msg}`)
    .join('; ') || message

function verdictOn(total: number, { range, success }: OpenEnvOptions): Verdict {
  const [low, high] = range as [number, number]
  const score = Math.min(1, Math.max(0, (total - low) / (high - low)))
  // Rewards such as 0.1 add up to a little less than they should.
  return (total >= (success ?? high) - 1e-9 ? accepted : rejected)('return', { score })
}

export async function begin(
  task: Task,
  seed: number,
  { options, address, actions, dialogue }: Setting,
): Promise<Attempt> {
  const socket = await openSocket(address)
  async function reset(): Promise<Observed> {
    const given = task.fields?.reset
    const reply = await socket.send('reset', { seed: seed % 2 ** 31, ...(isObject(given) && given) })
    if (reply.type !== 'error') return reply.data
    throw (reply.data.code === 'CAPACITY_REACHED' ? outage : Error)(problemIn(reply.data))
  }
  const first = await reset().catch(async (error: unknown) => {
    await socket.close()
    throw error
  })
  const asked = rewordQuestion(task, (question) => paragraphs(task.context, question, textOf(first, options.show)))
  const opened = dialogue.open(withSystem(asked, options.system, actions.guide))

  const outcome = { turns: 0, invalid: 0, return: 0 }
  let prefill = opened.prefill ?? ''

  /** An action that the server refuses or fails on gets an error for the model to read. */
  async function act(text: string): Promise<{ shown: string; done: boolean }> {
    const read = actions.read(text)
    if (!read) return { shown: '', done: true }
    const reply = 'error' in read ? undefined : await socket.send('step', read.action)
    if (!reply || reply.type === 'error') {
      outcome.invalid++
      return { shown: `Error: ${reply ? problemIn(reply.data) : (read as { error: string }).error}`, done: false }
    }
    const { reward, done } = reply.data
    if (reward !== null) outcome.return = Number(reward) + (options.reward === 'sum' ? outcome.return : 0)
    return { shown: textOf(reply.data, options.show), done }
  }

  return {
    ...opened,
    close: socket.close,
    async step(action) {
      const isCutOff = action.stop === 'length'
      const { shown, done } = isCutOff ? { shown: '', done: true } : await act(prefill + action.text)
      outcome.turns++
      const ruling = verdictOn(outcome.return, options)
      if (done || outcome.turns >= options.maxTurns) return { done: true, outcome: { ...outcome }, ruling }
      const observation = dialogue.observe(action, actions.wrap(shown), actions.role)
      prefill = observation.prefill ?? ''
      return { done: false, observation, outcome: { ...outcome }, ruling }
    },
  }
}
