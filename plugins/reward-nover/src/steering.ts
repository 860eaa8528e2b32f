// Incentive steering: patterns of reasoning, each with a weight that may change over the run.

import { InputError, type PluginContext, type Task } from '@rlvr/core'
import { rewordQuestion } from '@rlvr/core/helpers'
import type { NoverOptions, Pattern } from './options.js'
import { detectorFor, type Sighting, type Thought } from './patterns.js'

export interface Steering {
  /** Each pattern's weight once `step` steps of the stage are done. */
  weightsAt(step: number): Record<string, number>
  /** For each thought, what was seen of each pattern. */
  inspect(thoughts: readonly Thought[]): Promise<Record<string, Sighting>[]>
}

/** Flat before the first point and after the last, and straight between them. */
export function weightAt(weight: Pattern['weight'], step: number): number {
  if (typeof weight === 'number') return weight
  const points = Object.entries(weight)
    .map(([at, value]) => ({ at: Number(at), value: value as number }))
    .sort((a, b) => a.at - b.at)
  const [from, to] = [points.findLast(({ at }) => at <= step), points.find(({ at }) => at > step)]
  if (!from || !to) return (from ?? to)!.value
  return from.value + ((to.value - from.value) * (step - from.at)) / (to.at - from.at)
}

/** A negative weight rewards the pattern's absence, or breaking the format would be a way out of the penalty. */
export const payFor = (weight: number, value: number): number => weight * value - Math.min(0, weight)

export function createSteering(ctx: PluginContext, { steering, timeout }: NoverOptions): Steering {
  const patterns = Object.entries(steering)
  const own = Object.values(ctx.get('template').tags).map((tag) => tag.toLowerCase())
  for (const [name, { tags }] of patterns) {
    const clash = tags?.find((tag) => own.includes(tag.toLowerCase()))
    if (clash) throw new InputError(`the pattern "${name}" nests the template's own tag "${clash}". Rename it.`)
  }
  const detectors = patterns.map(([, pattern]) => detectorFor(ctx, pattern, timeout))

  // Only training draws tasks through this hook, so evaluation shows what the model does unasked.
  const originals = new WeakMap<Task, Task>()
  ctx.on('tasks', (tasks, { stageStep }) => {
    const requests = patterns.flatMap(([, { instruction, ask = true, weight }]) =>
      instruction && ask && weightAt(weight, stageStep) > 0 ? instruction : [],
    )
    if (requests.length === 0) return tasks
    return tasks.map((task) => {
      const asked = withRequest(task, requests.join('\n'))
      originals.set(asked, task)
      return asked
    })
  })

  return {
    weightsAt: (step) => Object.fromEntries(patterns.map(([name, { weight }]) => [name, weightAt(weight, step)])),
    async inspect(thoughts) {
      const unasked = thoughts.map((thought) => ({ ...thought, task: originals.get(thought.task) ?? thought.task }))
      const columns = await Promise.all(detectors.map((detect) => detect(unasked)))
      return thoughts.map((_, row) => Object.fromEntries(patterns.map(([name], at) => [name, columns[at]![row]!])))
    },
  }
}

/** The task with `text` after its last question. */
function withRequest(task: Task, text: string): Task {
  const ask = (question: string): string => `${question}\n\n${text}`
  return { ...task, prompt: typeof task.prompt === 'string' ? ask(task.prompt) : rewordQuestion(task, ask) }
}
