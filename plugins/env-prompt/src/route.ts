import { definePlugin, InputError, suggest } from '@rlvr/core'
import { limitsOf, routedIds, routeOf, routesSchema } from '@rlvr/core/helpers'

/** Hands each task to the environment of its domain, so that one run can mix tasks of one turn and of many. */
export const route = definePlugin({
  name: '@rlvr/plugin-env-prompt#route',
  kernel: '^1.0.0',
  schema: routesSchema('environment'),
  provides: ['environment'],
  requires: (routes) => routedIds(routes).map((id) => ({ kind: 'environment' as const, id })),
  setup(ctx, routes) {
    ctx.provide('environment', {
      ...limitsOf(...routedIds(routes).map((id) => ctx.get('environment', id))),
      reset(task, options) {
        const { domain = '' } = task
        const id = routeOf(routes, task)
        if (id !== undefined) return ctx.get('environment', id).reset(task, options)
        throw new InputError(
          `The task "${task.id}" has the domain "${domain}", which has no environment.${suggest(domain, Object.keys(routes.domains))} ` +
            `Add it to ${ctx.id}.domains, or set ${ctx.id}.fallback.`,
        )
      },
    })
  },
})
