// Takes one part's raw values for a group.
import { accepted, type GradedEpisode, type Grader, type PluginContext, type Verdict } from '@rlvr/core'
import { type Run, settle } from '@rlvr/grading'
import { readValues } from './calls.js'
import type { NamedPart } from './options.js'
import { diversity } from './parts/diversity.js'
import { efficiency } from './parts/efficiency.js'
import { format } from './parts/format.js'
import { quality } from './parts/quality.js'
import type { GroupInput, Measure, PartValue } from './types.js'

/** `error` is what the reply made the part fail with. `unscorable` is the row's fault. Null does not apply. */
export type Reading = Measure | { error: string } | { unscorable: string } | null

export type Measurer = (part: NamedPart, input: GroupInput) => Promise<Reading[]>

export function createMeasurer(ctx: PluginContext, run: Run, graderFor: (verifier: string) => Grader): Measurer {
  const write = (answer: string): string => ctx.find('extractor')?.write?.(answer) ?? answer
  const blocks = ctx.find('extractor')?.blocks

  /** One job, for code that may fail. */
  async function call({ name }: NamedPart, input: GroupInput): Promise<Reading[]> {
    const target = `part ${name}`
    const { task, episodes } = input
    const outcome = await settle<Reading[]>(run, { target, input: { ...input, blocks } }, task, async (answer) => {
      const standIns = episodes.map((episode, index): GradedEpisode => {
        // The tokens stay, so that a function that divides by their count does not fail on the stand-in alone.
        const text = write(answer)
        return {
          ...episode,
          index,
          text,
          prefill: undefined,
          turns: undefined,
          stop: 'end',
          answer,
          verdict: episode.verdict && accepted(),
        }
      })
      return (await run({ target, input: { ...input, episodes: standIns, blocks } }, { once: true })).fault
    })
    if (!outcome.fault) return outcome.value
    const { message } = outcome.fault
    return episodes.map(() => (outcome.isRows ? { unscorable: message } : { error: message }))
  }

  async function callEach(part: NamedPart, input: GroupInput): Promise<Reading[]> {
    return (await Promise.all(input.episodes.map((episode) => call(part, { ...input, episodes: [episode] })))).flat()
  }

  async function verification({ verifier, binary }: NamedPart, { task, episodes }: GroupInput): Promise<Reading[]> {
    if (verifier === undefined) return episodes.map(({ verdict }) => verdict && measureOf(verdict, binary))
    const grades = await Promise.all(episodes.map((episode) => graderFor(verifier).grade(task, episode)))
    return grades.map(({ verdict }) => {
      const { reason, details, score } = verdict!
      if (score === null) return { unscorable: reason }
      return details?.failure ? { error: reason } : { ...measureOf(verdict!, binary), metadata: { reason } }
    })
  }

  return async (part, input) => {
    const { episodes } = input
    const read = (values: PartValue[]): Reading[] => readValues(values, episodes.length)
    switch (part.kind) {
      case 'verification':
        return verification(part, input)
      case 'format':
        // A user's pattern can backtrack without end, so it runs as a job.
        if (part.rubric?.pattern !== undefined) return callEach(part, input)
        return read(episodes.map((episode) => format(episode, part.rubric, blocks)))
      case 'quality':
        return read(quality(input, part))
      case 'diversity':
        return read(diversity(input, part))
      case 'efficiency':
        return read(episodes.map((episode) => efficiency(episode, part, ctx.settings.maxTokens)))
      case 'function':
        return part.scoreGroup ? call(part, input) : callEach(part, input)
      case 'reward': {
        const rewards = await ctx.get('reward', part.reward).score({ task: input.task, episodes }, input.position)
        return episodes.map((_, at) => {
          const reward = rewards[at]
          if (!reward || !Number.isFinite(reward.total)) return { unscorable: `"${part.reward}" gave no reward` }
          return { value: reward.total, confidence: reward.confidence, metadata: { parts: reward.parts } }
        })
      }
    }
  }
}

const measureOf = ({ verdict, score, confidence }: Verdict, binary = false): Measure => ({
  value: binary ? Number(verdict === 'accepted') : score!,
  confidence,
})
