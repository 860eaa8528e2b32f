import { type Attempt, type Awaitable, definePlugin, InputError, type Need, type Task } from '@rlvr/core'
import { replyAfter } from '@rlvr/core/helpers'
import { createRenderer } from './render.js'
import { type PromptOptions, schema } from './schema.js'

export { route } from './route.js'

const showsSchema = ({ system = '', template = '' }: PromptOptions): boolean =>
  `${system} ${template}`.includes('{schema}')

export default definePlugin({
  name: '@rlvr/plugin-env-prompt',
  kernel: '^1.0.0',
  schema,
  provides: ['environment'],
  requires: (options): Need[] => [
    'model',
    { kind: 'extractor', optional: true },
    ...(showsSchema(options) ? [{ kind: 'verifier', optional: true } as const] : []),
  ],
  check: ({ template }) =>
    template.includes('{prompt}') ? undefined : 'option "template" must hold {prompt}, where the task goes.',
  setup(ctx, options) {
    const extractor = ctx.find('extractor')
    const verifier = showsSchema(options) ? ctx.find('verifier') : undefined
    if (showsSchema(options) && !verifier?.schemaOf) {
      throw new InputError(
        `the prompt holds {schema}, but no verifier gives one. Take it out of ${ctx.id}.system and ${ctx.id}.template, or use the sql verifier.`,
      )
    }
    const prefill = options.prefill.replaceAll('{prefill}', () => extractor?.prefill ?? '')
    const examples = options.examples.map(({ prompt, reply, answer }) => {
      if (answer === undefined) return { prompt, reply }
      const end = extractor?.write?.(answer) ?? answer
      return { prompt, reply: prefill.trim() + replyAfter(prefill, { working: reply, end }) }
    })
    const render = createRenderer(ctx.get('model').tokenizer, { ...options, prefill, examples }, extractor?.instruction)
    // A group resets one task many times, and an attempt of one turn has no state.
    const attempts = new WeakMap<Task, Awaitable<Attempt>>()
    const open = (task: Task, shown?: string): Attempt => ({
      ...render(task, shown),
      ownDeadline: true,
      step: () => ({ done: true }),
    })
    ctx.provide('environment', {
      reset(task) {
        if (!attempts.has(task)) {
          const described = verifier && Promise.resolve(verifier.schemaOf?.(task))
          attempts.set(task, described?.then((shown) => open(task, shown)) ?? open(task))
        }
        return attempts.get(task)!
      },
    })
  },
})
