import { definePlugin, type Extractor, InputError, type Task } from '@rlvr/core'
import { amend, limitsOf, replyAfter } from '@rlvr/core/helpers'
import { exampleOf } from '@rlvr/tool-calls'

/** The row's working, if it stands apart, and then an ending in the format that the prompt asks for. */
export function partsOf(
  task: Task,
  target: 'completion' | 'answer',
  extractor?: Extractor,
): { working?: string; end: string } {
  const { reference, fields: { completion } = {} } = task
  const worked = target === 'completion' && typeof completion === 'string' ? completion : undefined
  if (reference === undefined && worked === undefined) {
    throw new InputError(
      `The task "${task.id}" has no completion or reference to train on. Map one of its columns to "reference".`,
    )
  }
  if (reference === undefined || !extractor?.write) return { end: worked ?? reference! }
  const text = worked ?? reference
  if (extractor.extract({ text, task }).answer !== null) return { end: text }
  return { working: text === reference ? undefined : text, end: extractor.write(reference) }
}

/** Wraps an environment, so that training plays each task's own reply instead of sampling one. */
export const demonstrations = definePlugin({
  name: '@rlvr/plugin-sft#demonstrations',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      environment: {
        type: 'string',
        default: 'environment',
        description: 'The id of the environment that makes the prompts.',
      },
      target: {
        enum: ['completion', 'answer'],
        default: 'completion',
        description: "Train on the row's worked completion where it has one, or always on its bare answer.",
      },
    },
    additionalProperties: false,
  },
  provides: ['environment'],
  requires: ({ environment }) => [
    { kind: 'environment', id: environment },
    'model',
    'sampler',
    { kind: 'extractor', optional: true },
  ],
  setup(ctx, { target }) {
    const [inner, { tokenizer }, { contextLength }] = [ctx.get('environment'), ctx.get('model'), ctx.get('sampler')]
    const extractor = ctx.find('extractor')
    function tokensFor(task: Task, promptLength: number, prefill = ''): number[] {
      // Its last reply alone would teach the model to guess what the tools said.
      if (exampleOf(task)?.some(({ call }) => call)) {
        throw new InputError(
          `The conversation of the task "${task.id}" has tool calls, but the environment has no tools. Use @rlvr/plugin-env-agent or @rlvr/plugin-env-tools.`,
        )
      }
      const reply = replyAfter(prefill, partsOf(task, target, extractor))
      const tokens = [...tokenizer.encode(reply), tokenizer.stopIds[0]!]
      const room = contextLength - promptLength
      if (tokens.length > room)
        ctx.log.warn(`The demonstration of task "${task.id}" has ${tokens.length} tokens. Only ${room} fit the model.`)
      return tokens.slice(0, room)
    }
    ctx.provide('environment', {
      ...limitsOf(inner),
      async reset(task, options) {
        const attempt = await inner.reset(task, options)
        const { promptIds, prefill } = attempt
        // An environment of several turns knows its own solutions.
        const demonstrate = attempt.expert?.bind(attempt) ?? (() => tokensFor(task, promptIds.length, prefill))
        return amend(attempt, { demonstrate })
      },
    })
  },
})
