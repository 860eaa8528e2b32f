// Why a step's completions were not correct.
import type { Group, ScoredEpisode } from '@rlvr/core'
import type { Cause } from './fixes.js'
import { findMisfit, type Misfit, type Verifying } from './references.js'

/** Each costs a call of the verifier. */
const MAX_REGRADED = 64

export const causeOf = ({ problem, isDown }: Misfit): [Cause, string] =>
  isDown
    ? ['unavailable', `The verifier cannot run: ${problem}`]
    : ['misfit', `The verifier does not fit the references: ${problem}.`]

export async function findCause(grading: Verifying, groups: Group<ScoredEpisode>[]): Promise<[Cause, string]> {
  const misfit = await findMisfit(
    grading,
    groups.map(({ task }) => task),
  )
  if (misfit?.isCertain) return causeOf(misfit)

  const all = groups.flatMap(({ task, episodes }) => episodes.map((episode) => ({ task, episode })))
  const cut = all.filter(({ episode }) => episode.stop === 'length')
  const unformatted = all.filter(
    ({ episode }) => episode.stop !== 'length' && episode.answer === null && !episode.ruling,
  )
  const of = (some: unknown[]): string => `In the last step, ${some.length} of ${all.length} completions`
  const doubt = misfit
    ? ` Unless the references are not meant as answers, the verifier does not fit them: ${misfit.problem}.`
    : ''
  if (2 * (cut.length + unformatted.length) < all.length) {
    return [misfit ? 'misfit' : 'wrong', `The completions give answers, and the verifier rejects them.${doubt}`]
  }
  if (cut.length >= unformatted.length) return ['cut-off', `${of(cut)} were truncated at the length cap.${doubt}`]

  const regraded = await Promise.all(
    unformatted
      .slice(0, MAX_REGRADED)
      .map(({ task, episode }) => grading.grader.grade(task, episode, { lenient: true })),
  )
  const right = regraded.filter(({ verdict }) => verdict?.verdict === 'accepted').length
  const format = grading.extractor?.write ? ` ${JSON.stringify(grading.extractor.write('…'))}` : ''
  const lost = right > 0 ? ` At least ${right} of those had the correct answer in another form.` : ''
  return ['format', `${of(unformatted)} never wrote the answer format${format}.${lost}${doubt}`]
}
