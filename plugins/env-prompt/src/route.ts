import { definePlugin, InputError, suggest } from '@rlvr/core'

/** Hands each task to the environment of its domain, so that one run can mix tasks of one turn and of many. */
export const route = definePlugin({
  name: '@rlvr/plugin-env-prompt#route',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      domains: {
        type: 'object',
        additionalProperties: { type: 'string' },
        minProperties: 1,
        description: "From a task's domain to the id of its environment.",
      },
      fallback: { type: 'string', description: 'The environment for any other task.' },
    },
    required: ['domains'],
    additionalProperties: false,
  },
  provides: ['environment'],
  requires: ({ domains, fallback }) =>
    [...Object.values(domains), fallback ?? []].flat().map((id) => ({ kind: 'environment' as const, id })),
  setup(ctx, { domains, fallback }) {
    const routes = new Map(Object.entries(domains))
    ctx.provide('environment', {
      reset(task, options) {
        const { domain = '' } = task
        const id = routes.get(domain) ?? fallback
        if (id !== undefined) return ctx.get('environment', id).reset(task, options)
        throw new InputError(
          `The task "${task.id}" has the domain "${domain}", which has no environment.${suggest(domain, [...routes.keys()])} ` +
            `Add it to ${ctx.id}.domains, or set ${ctx.id}.fallback.`,
        )
      },
    })
  },
})
