// A policy learns whatever its judge rewards, so a judge that cannot tell good from bad must train nothing.
import { resolve } from 'node:path'
import { createRandom, InputError, type PluginContext, textEpisode, type Verifier } from '@rlvr/core'
import { knownResponses } from './known.js'
import { type Labelled, labelledOf } from './labelled.js'
import type { JudgeOptions } from './options.js'

/** Rows of each label. */
const [FEWEST, MOST] = [10, 50]
/** A coin does this well one time in twenty, in standard deviations. */
const BEYOND_CHANCE = 1.645

/** As many good rows as bad ones, so that a constant verdict agrees on half. */
async function readKnown(ctx: PluginContext, file: string): Promise<Labelled[]> {
  const reader = ctx.find('reader')
  if (!reader) throw new InputError(`to read "${file}", add "@rlvr/plugin-data#reader" to the config.`)
  const rows: Labelled[] = []
  for await (const { task, line } of reader.read(resolve(ctx.baseOf('known'), file)))
    rows.push(labelledOf(task, `${file}, line ${line}`))
  const shuffled = createRandom('known').shuffle(rows)
  const [good, bad] = [shuffled.filter(({ isGood }) => isGood), shuffled.filter(({ isGood }) => !isGood)]
  const each = Math.min(good.length, bad.length, MOST)
  if (each < FEWEST)
    throw new InputError(`${file} has ${good.length} good and ${bad.length} bad rows. Give at least ${FEWEST} of each.`)
  return [...good.slice(0, each), ...bad.slice(0, each)]
}

export async function checkJudge(ctx: PluginContext, verifier: Verifier, { known, mode }: JudgeOptions): Promise<void> {
  const rows = typeof known === 'string' ? await readKnown(ctx, known) : knownResponses(mode)
  const verdicts = await Promise.all(
    rows.map(({ task, response }) => verifier.verify({ task, answer: response, episode: textEpisode(task, response) })),
  )
  const failed = verdicts.filter(({ verdict }) => verdict === 'unscorable')
  if (failed.length > rows.length / 4)
    throw new Error(
      `the judge could not be checked: ${failed.length} of ${rows.length} questions gave "${failed[0]!.reason}".`,
    )

  const judged = rows.length - failed.length
  const agreed = rows.filter(({ isGood }, at) => verdicts[at]!.verdict === (isGood ? 'accepted' : 'rejected')).length
  const result = `It is correct on ${agreed} of ${judged} completions that are known to be good or bad.`
  if (2 * agreed - judged > BEYOND_CHANCE * Math.sqrt(judged))
    return ctx.log.info(`The judge passed its check. ${result}`)
  const own =
    known === true
      ? ` If it suits only your own tasks, check it on labelled rows of those: --set ${ctx.id}.known=FILE.`
      : ''
  throw new InputError(
    `the judge is no better than chance. ${result} Use a larger model, or train a judge with \`rlvr train judge --data FILE\`.${own}`,
    { code: 'judge-at-chance' },
  )
}
