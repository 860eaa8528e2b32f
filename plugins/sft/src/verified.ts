// Limits supervised training to the tasks that show an answer which the verifier accepts.
import { definePlugin, InputError, type Task, textEpisode } from '@rlvr/core'
import { questionOf, replyAfter } from '@rlvr/core/helpers'
import { findCalculation } from './calculation.js'
import { partsOf } from './demonstrations.js'
import { redraw } from './redraw.js'

export type Source = 'completion' | 'calculation' | 'reference'

export interface Demonstrator {
  /** The whole completion to teach for the task, from the first source that gives an accepted one. */
  demonstrate(task: Task, sources?: readonly Source[]): Promise<string | undefined>
}

declare module '@rlvr/core' {
  interface Services {
    demonstrator: Demonstrator
  }
}

/** Columns in which sets of programming tasks keep a solution. */
const SOLUTIONS = ['completion', 'canonical_solution', 'code']

const workings: Record<Source, (task: Task) => unknown> = {
  completion: ({ fields = {} }) => SOLUTIONS.map((name) => fields[name]).find((text) => typeof text === 'string'),
  calculation: (task) =>
    task.reference && findCalculation(`${task.context ?? ''}\n${questionOf(task)}`, task.reference),
  reference: ({ reference }) => reference,
}

const withCompletion = (task: Task, completion: string): Task => ({ ...task, fields: { ...task.fields, completion } })

export const verified = definePlugin({
  name: '@rlvr/plugin-sft#verified',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      sources: {
        type: 'array',
        items: { enum: ['completion', 'calculation', 'reference'] },
        minItems: 1,
        default: ['completion', 'reference'],
        description:
          "What to train on, in order of preference: the row's completion, arithmetic from the question's numbers to the reference, or the bare reference.",
      },
    },
    additionalProperties: false,
  },
  provides: ['demonstrator'],
  requires: ['grader', { kind: 'extractor', optional: true }, { kind: 'dataset', late: true }],
  setup(ctx, options) {
    const [grader, extractor] = [ctx.get('grader'), ctx.find('extractor')]
    async function demonstrate(task: Task, sources: readonly Source[] = options.sources): Promise<string | undefined> {
      for (const working of sources.map((source) => workings[source](task))) {
        if (typeof working !== 'string') continue
        const plain = replyAfter('', partsOf(withCompletion(task, working), 'completion', extractor))
        // With no reference to put into the format, the completion may be the bare answer, as a program often is.
        const wrapped = task.reference === undefined ? extractor?.write?.(working) : undefined
        for (const text of [plain, wrapped ?? []].flat()) {
          if ((await grader.grade(task, textEpisode(task, text))).verdict?.verdict === 'accepted') return text
        }
      }
      return undefined
    }
    ctx.provide('demonstrator', { demonstrate })

    /** Where few tasks show an answer, every epoch would otherwise grade all the others again. */
    const without = new Set<string>()
    async function taught(task: Task): Promise<Task[]> {
      const text = without.has(task.id) ? undefined : await demonstrate(task)
      if (text === undefined) without.add(task.id)
      return text === undefined ? [] : [withCompletion(task, text)]
    }
    ctx.on('tasks', async (drawn) => {
      const found = await redraw(ctx, drawn, taught)
      if (found.length > 0) return found
      throw new InputError(
        `no task has a ${options.sources.join(' or ')} that the verifier accepts. Add some, or remove this stage.`,
      )
    })
  },
})
