// A data set of generated problems, in several kinds and levels.
import { InputError, type Json, type Task } from '@rlvr/contracts'

import { deriveSeed } from '../loop/seed.js'
import { definePlugin, KERNEL_VERSION, type Plugin } from '../plan/plugin.js'
import { followCurriculum } from './curriculum.js'
import { distinctTasks, provideGenerated, type Split, splitOf } from './generated.js'
import { createRandom, type Random } from './random.js'

export interface Problem {
  prompt: string
  /** One right answer. */
  reference: string
  /** What else the verifier reads. */
  fields: Record<string, Json>
  /** The same for problems that differ only in order, such as 3 + 4 and 4 + 3. The default is the prompt. */
  essence?: string
}

/** `level` runs from the definition's `easiest` to 5. */
export type ProblemGenerator = (random: Random, level: number) => Problem

export interface ProblemSettings<Kind extends string> {
  /** They take turns. The default is all of them. */
  kinds?: readonly Kind[]
  /** A level of up to 5, or several to draw from. The default is 1. */
  difficulty?: number | readonly number[]
  seed?: number
}

export interface Problems<Kind extends string> {
  plugin: Plugin<Omit<ProblemSettings<Kind>, 'seed'> & { curriculum?: number }>
  kinds: Kind[]
  /** The task at `index` in a split's endless list. */
  taskAt(settings: ProblemSettings<Kind>, split: Split, index: number): Task
  /** Up to `limit` different tasks. There are fewer if the settings allow few problems. */
  heldOut(settings: ProblemSettings<Kind>, split: Exclude<Split, 'train'>, limit: number): Task[]
}

const MAX_TRIES = 10_000
const HARDEST = 5

export function defineProblems<Kind extends string>(definition: {
  name: string
  domain: string
  generators: Record<Kind, ProblemGenerator>
  /** The lowest level. The default is 1. */
  easiest?: 0 | 1
}): Problems<Kind> {
  const { name, domain, generators, easiest = 1 } = definition
  const [level, span] = [
    { type: 'integer', minimum: easiest, maximum: HARDEST } as const,
    `from ${easiest} to ${HARDEST}`,
  ]
  const all = Object.keys(generators) as Kind[]

  function taskAt(settings: ProblemSettings<Kind>, split: Split, index: number): Task {
    const { kinds = all, difficulty = 1, seed = 0 } = settings
    const random = createRandom(`tasks-${domain}`, seed, split, index)
    const [kind, level] = [kinds[index % kinds.length]!, random.pick([difficulty].flat())]
    if (!all.includes(kind) || !Number.isInteger(level) || level < easiest || level > HARDEST) {
      throw new InputError(`These ${domain} tasks need a difficulty ${span} and kinds among ${all.join(', ')}.`)
    }
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const { prompt, reference, fields, essence = prompt } = generators[kind](random, level)
      if (splitOf(kind, essence) !== split) continue
      const id = `${kind}-${deriveSeed(prompt).toString(36)}`
      return { id, prompt, reference, domain, fields: { ...fields, kind, difficulty: level } }
    }
    throw new InputError(`"${kind}" has too few tasks at level ${level} for a ${split} split. Make it vary more.`)
  }

  const plugin = definePlugin({
    name,
    kernel: `^${KERNEL_VERSION}`,
    schema: {
      type: 'object',
      properties: {
        kinds: {
          type: 'array',
          items: { enum: all as string[] },
          minItems: 1,
          uniqueItems: true,
          default: all as string[],
          description: 'The kinds of task to generate, in rotation.',
        },
        difficulty: {
          anyOf: [level, { type: 'array', items: level, minItems: 1 }],
          default: 1,
          description: `A level ${span}, or a list of levels to draw from.`,
        },
        curriculum: {
          type: 'number',
          exclusiveMinimum: 0,
          maximum: 1,
          description:
            "Training starts at the easiest of those levels, and adds a kind's next level once it reaches this accuracy. Held-out tasks cover all the levels.",
        },
      },
      additionalProperties: false,
    },
    provides: ['dataset'],
    setup(ctx, { kinds, difficulty, curriculum }) {
      const settings = { kinds: kinds as Kind[], difficulty, seed: ctx.settings.seed }
      const levels = [...new Set([difficulty].flat())].sort()
      const openTo = curriculum === undefined ? undefined : followCurriculum(ctx, levels, curriculum)
      provideGenerated(ctx, (split, index) => {
        const open = split === 'train' ? openTo?.(kinds[index % kinds.length]!) : undefined
        return taskAt({ ...settings, difficulty: open ?? difficulty }, split, index)
      })
    },
  })
  return {
    plugin: plugin as Problems<Kind>['plugin'],
    kinds: all,
    taskAt,
    heldOut: (settings, split, limit) => distinctTasks((index) => taskAt(settings, split, index), limit),
  }
}
