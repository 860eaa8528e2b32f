// One data set from several, whichever plugins provide them.
import { definePlugin, suggest, type Task } from '@rlvr/core'
import { Rota } from './rota.js'
import { STATE_VERSION, savedState } from './state.js'

export const mix = definePlugin({
  name: '@rlvr/plugin-data#mix',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      sources: {
        type: 'object',
        additionalProperties: { type: 'number', minimum: 0 },
        minProperties: 1,
        description: "Each data set's weight, by its instance id. One of weight 0 is only evaluated on.",
      },
      domains: {
        type: 'object',
        additionalProperties: { type: 'string', minLength: 1 },
        default: {},
        description: "From a source's id to the domain of all its tasks, in place of any that they have.",
      },
    },
    required: ['sources'],
    additionalProperties: false,
  },
  provides: ['dataset'],
  requires: ({ sources }) => Object.keys(sources).map((id) => ({ kind: 'dataset' as const, id })),
  check({ sources, domains }) {
    const stray = Object.keys(domains).find((id) => !Object.hasOwn(sources, id))
    if (stray)
      return `"domains" names "${stray}", which is not in "sources".${suggest(stray, Object.keys(sources))} Add or remove it.`
    return Object.values(sources).some(Boolean) ? undefined : 'every weight in "sources" is 0. Raise one.'
  },
  setup(ctx, { sources, domains }) {
    const imposed = new Map(Object.entries(domains))
    const ids = Object.keys(sources)
    const datasets = ids.map((id) => ctx.get('dataset', id))
    const rota = new Rota(Object.values(sources))
    const labelled = (tasks: Task[], at: number): Task[] =>
      tasks.map((task) => ({ ...task, domain: imposed.get(ids[at]!) ?? task.domain ?? ids[at]! }))

    ctx.provide('dataset', {
      async take(count) {
        const turns = Array.from({ length: count }, () => rota.next())
        const drawn: Task[][] = []
        for (const [at, dataset] of datasets.entries()) {
          const share = turns.filter((turn) => turn === at).length
          drawn.push(share > 0 ? labelled(await dataset.take(share), at) : [])
        }
        return turns.map((at) => drawn[at]!.shift()!)
      },
      // Sources take equal turns here, so that one with a small weight still gets a usable figure.
      async heldOut(split, limit) {
        const ranked: [rank: number, task: Task][] = []
        for (const [at, dataset] of datasets.entries()) {
          for (const entry of labelled(await dataset.heldOut(split, limit), at).entries()) ranked.push(entry)
        }
        return ranked
          .sort(([a], [b]) => a - b)
          .slice(0, limit)
          .map(([, task]) => task)
      },
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = { version: STATE_VERSION, turns: [...rota.turns] }
    })
    ctx.on('restore', (state) => {
      rota.turns = [...savedState<{ turns: number[] }>(state, ctx.id).turns]
    })
  },
})
