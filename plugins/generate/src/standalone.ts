import {
  configure,
  definePreset,
  type Host,
  InputError,
  type Instance,
  type Plan,
  type Task,
  withKernel,
} from '@rlvr/core'
import { type Counts, fixFor } from './fates.js'

export const NAME = '@rlvr/plugin-generate'

/** Goes after `r1-zero`. The model answers at once and in one line, which makes a try cheap. */
export const direct = definePreset(`${NAME}#direct`, [
  configure('extractor', { format: 'line', instruction: 'Reply with "Answer:" and the result alone.' }),
  configure('environment', {
    system: '{instruction}',
    template: '{context}\n\n{prompt}',
    prefill: 'Answer:',
    stop: ['\n'],
    examples: [
      { prompt: 'Expand $3(x + 2)$.', reply: 'Answer: 3x + 6' },
      { prompt: 'Differentiate $x^5 + 11x$.', reply: 'Answer: 5x^4 + 11' },
    ],
  }),
  configure('reward', { parts: { format: null } }),
  configure('run', { maxTokens: 24 }),
])

export interface GenerateRequest {
  count: number
  /** Gets each task as soon as it is kept. */
  onTask?(task: Task): void
}

export interface Generated {
  /** Fewer than `count` if every kind was given up. */
  tasks: Task[]
  counts: Counts
  /** What to change, if there are too few. */
  fix?: string
}

export const entryOf = ({ stages }: Plan): Instance | undefined =>
  stages.at(-1)!.instances.find(({ plugin }) => plugin.name === NAME)

/** Generates tasks with the last stage's services. It trains nothing and writes nothing. */
export async function generateTasks(
  plan: Plan,
  { count, onTask }: GenerateRequest,
  host: Partial<Host> = {},
): Promise<Generated> {
  const entry = entryOf(plan)
  if (!entry) throw new InputError(`The config has no entry for ${NAME}. Add one.`)
  return withKernel(plan, host, async (kernel) => {
    await kernel.enter(plan.stages.length - 1)
    await kernel.find('reporter')
    const generator = await kernel.get('generator', entry.id)
    await (await kernel.get('sampler')).sync(0)
    const tasks: Task[] = []
    while (tasks.length < count && generator.live.length > 0) {
      kernel.host.reporter.progress({ label: 'generating tasks', done: tasks.length, total: count })
      for (const task of (await generator.round()).slice(0, count - tasks.length)) {
        tasks.push(task)
        onTask?.(task)
      }
    }
    const { counts } = generator.state
    return { tasks, counts, ...(tasks.length < count && { fix: fixFor(counts, entry.id) }) }
  })
}
