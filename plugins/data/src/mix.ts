// One data set from several, whichever plugins provide them.
import { definePlugin, InputError, suggest, type Task } from '@rlvr/core'
import { Holdout } from './holdout.js'
import { withoutRepeats } from './messages.js'
import { Rota } from './rota.js'
import { STATE_VERSION, savedState } from './state.js'

/** How long to look for a usable task in a source that generates them. */
const MAX_SKIPS = 500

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
        description:
          "Each dataset's weight, by the id of its entry. A dataset with weight 0 is used only for evaluation.",
      },
      domains: {
        type: 'object',
        additionalProperties: { type: 'string', minLength: 1 },
        default: {},
        description: "Maps a source's id to a domain for all its tasks, which replaces any domain that they have.",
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

    const holdout = new Holdout(datasets)
    /** Sources with nothing left to train on. */
    let spent = new Set<number>()
    const log = withoutRepeats(ctx)

    /** Up to `count` tasks that no other source holds out. */
    async function draw(at: number, count: number): Promise<Task[]> {
      const { size = MAX_SKIPS } = datasets[at]!
      const tasks: Task[] = []
      // Two epochs' worth of skips cover every task of one.
      for (let skips = 0; tasks.length < count && skips < 2 * size; ) {
        for (const task of await datasets[at]!.take(count - tasks.length)) {
          const isHeldOut = await holdout.hasElsewhere(task, at, ['test', 'validation'])
          skips = isHeldOut ? skips + 1 : 0
          if (!isHeldOut) tasks.push(task)
          else log.warn(`Some tasks of "${ids[at]}" are held out by another source, so they are not trained on.`)
        }
      }
      return labelled(tasks, at)
    }

    async function take(count: number): Promise<Task[]> {
      if (ids.every((id, at) => sources[id] === 0 || spent.has(at)))
        throw new InputError(
          'every training task of the mix is held out by another of its sources. Give them other files.',
        )
      const turns: number[] = []
      while (turns.length < count) turns.push(...[rota.next()].filter((at) => !spent.has(at)))
      const drawn: Task[][] = []
      for (const at of ids.keys()) {
        const share = turns.filter((turn) => turn === at).length
        drawn.push(share > 0 ? await draw(at, share) : [])
        if (drawn[at]!.length < share) spent.add(at)
      }
      const tasks = turns.flatMap((at) => drawn[at]!.shift() ?? [])
      return tasks.length < count ? [...tasks, ...(await take(count - tasks.length))] : tasks
    }

    ctx.provide('dataset', {
      take,
      // Sources take equal turns here, so that one with a small weight still gets a usable figure.
      async heldOut(split, limit) {
        holdout.cover(limit)
        const ranked: [rank: number, task: Task][] = []
        for (const [at, dataset] of datasets.entries()) {
          for (const [rank, task] of labelled(await dataset.heldOut(split, limit), at).entries()) {
            if (split === 'test' || !(await holdout.hasElsewhere(task, at, ['test']))) ranked.push([rank, task])
          }
        }
        return ranked
          .sort(([a], [b]) => a - b)
          .slice(0, limit)
          .map(([, task]) => task)
      },
    })
    ctx.on('checkpoint', (state) => {
      state[ctx.id] = { version: STATE_VERSION, turns: [...rota.turns], spent: [...spent], covered: holdout.covered }
    })
    ctx.on('restore', (state) => {
      const saved = savedState<{ turns: number[]; spent?: number[]; covered?: number }>(state, ctx.id)
      rota.turns = [...saved.turns]
      spent = new Set(saved.spent)
      holdout.cover(saved.covered ?? 0)
    })
  },
})
