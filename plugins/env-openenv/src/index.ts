import { definePlugin, episodesOf, InputError, mean, type PluginContext } from '@rlvr/core'
import { createDialogue, provideGenerated } from '@rlvr/core/helpers'
import { type OpenEnvOptions, schema } from './schema.js'

/** Returns past the range would all score the same, and so teach nothing. */
function watchReturns(ctx: PluginContext, [low, high]: OpenEnvOptions['range']): void {
  ctx.on('rollout', (groups) => {
    const returns = episodesOf(groups).flatMap(({ outcome }) =>
      typeof outcome?.return === 'number' ? outcome.return : [],
    )
    const outside = returns.find((total) => total < low! - 1e-9 || total > high! + 1e-9)
    if (outside !== undefined) {
      throw new InputError(
        `an episode's return is ${outside}, outside [${low}, ${high}]. Give the lowest and the highest return in ${ctx.id}.range, and the lowest correct one in ${ctx.id}.success.`,
      )
    }
    if (returns.length > 0) ctx.report({ return: mean(returns) })
    return groups
  })
}

export default definePlugin({
  name: '@rlvr/plugin-env-openenv',
  kernel: '^1.0.0',
  mayChange: ['url', 'headers', 'sessions', 'range'],
  schema,
  provides: ['environment'],
  requires: ['model'],
  lacks: ({ url }) => (url ? undefined : 'it needs the address of an OpenEnv server in "url".'),
  check({ url, range: [low, high] }) {
    if (url && !URL.canParse(url)) return '"url" is not a valid address.'
    return low! < high! ? undefined : '"range" must have the lowest return first, and then a higher one.'
  },
  async setup(ctx, options) {
    const [{ survey }, { actionsOf }, { begin }] = await Promise.all([
      import('./server.js'),
      import('./actions.js'),
      import('./attempt.js'),
    ])
    const { tokenizer } = ctx.get('model')
    const address = {
      url: new URL(options.url!.replace(/^ws/, 'http').replace(/(\/ws)?\/?$/, '/')),
      headers: options.headers,
    }
    const found = await survey(address, options.sessions, ctx.signal)
    if (found.sessions === 1 && !options.sessions)
      ctx.log.warn('The server takes one session, so episodes run one at a time. Raise its max_concurrent_envs.')
    const actions = actionsOf(found, tokenizer)
    const setting = { options, address, actions, dialogue: createDialogue(tokenizer, actions) }
    ctx.provide('environment', {
      maxOpen: found.sessions,
      ownVerdicts: true,
      reset: (task, { seed }) => begin(task, seed, setting),
    })
    watchReturns(ctx, options.range)
  },
})

/** For a server that makes its own problems. Each task is only a name, from which the seed of its reset derives. */
export const tasks = definePlugin({
  name: '@rlvr/plugin-env-openenv#tasks',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      prompt: { type: 'string', default: '', description: 'What the model reads before the first observation.' },
    },
    additionalProperties: false,
  },
  provides: ['dataset'],
  setup: (ctx, { prompt }) => provideGenerated(ctx, (split, index) => ({ id: `${split}-${index}`, prompt })),
})
