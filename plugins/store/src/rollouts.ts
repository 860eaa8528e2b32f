import type { Episode, Sample, StepReport } from '@rlvr/core'
import { indexLines, type Run, replaceText } from '@rlvr/run'
import type { Speller } from './pieces.js'

/** A float32 holds about 7 digits; printing it as a double would double the file. */
const short = (values: number[]): number[] => values.map((value) => Number(value.toPrecision(7)))

const keyOf = ({ taskId, index, tokens }: Episode): string => JSON.stringify([taskId, index, tokens])

/** The lines of a step's rollout file, a group at a time. An episode left out of training has a null advantage. */
export function* rolloutLines({ step, groups, batch }: StepReport, spell?: Speller): Generator<string> {
  // Samples are copies of episodes. Most share the token array; the rest are matched by content.
  const samples = batch.flatMap(({ episodes }) => episodes)
  const sampled = new Set(groups.flatMap(({ episodes }) => episodes.map(({ tokens }) => tokens)))
  const byTokens = new Map(samples.map((sample) => [sample.tokens, sample]))
  const byContent = new Map(samples.filter(({ tokens }) => !sampled.has(tokens)).map((one) => [keyOf(one), one]))
  const trained = (episode: Episode): Sample | undefined =>
    byTokens.get(episode.tokens) ?? byContent.get(keyOf(episode))

  for (const [group, { task, episodes }] of groups.entries()) {
    const lines = episodes.map((episode, at) => {
      const isNewPrompt = String(episode.promptIds) !== String(episodes[at - 1]?.promptIds ?? [])
      const { index, text, answer, verdict, reward, logprobs, entropies, ...rest } = episode
      const { advantage = null, values } = trained(episode) ?? {}
      const head = { step, group, index, task, text, answer, verdict, reward }
      return JSON.stringify({
        ...head,
        advantage: Array.isArray(advantage) ? short(advantage) : advantage,
        ...rest,
        prompt: isNewPrompt ? spell?.(episode.promptIds).join('') : undefined,
        pieces: spell?.(episode.tokens),
        logprobs: short(logprobs),
        entropies: short(entropies),
        values: values && short(values),
      })
    })
    yield lines.map((line) => `${line}\n`).join('')
  }
}

export async function addRollouts({ paths }: Run, report: StepReport, spell: Speller): Promise<void> {
  const sizes: number[] = []
  function* measured(): Generator<string> {
    for (const group of rolloutLines(report, spell)) {
      sizes.push(Buffer.byteLength(group))
      yield group
    }
  }
  await replaceText(paths.rolloutsOf(report.step), measured())
  await replaceText(paths.indexOf(report.step), indexLines(report.groups, sizes))
}
