// Reads the sample: will training have anything to learn from?
import { environmentFailed, type Group, transcriptOf } from '@rlvr/core'
import { hasVariance, isTiedSample } from '@rlvr/signal'
import { type Bench, idOf, ifSettable, isAccepted, setting, written } from './bench.js'
import { brief, count, type Finding, percent, quantile, shareOf } from './finding.js'
import { formatFix, orRecipe } from './fixes.js'
import { type Draw, isLost, MANY_CUT, type Reply, type Sampled } from './sample.js'

/** With fewer graded replies than this, nothing is said about difficulty. */
const ENOUGH = 12
/** A lenient reading of wrong work hits on the answer about this often. */
const LUCK = 0.035
const MOST_CUT = 0.6
/** Replies cut off sooner than this say nothing about how hard the tasks are. */
const MIN_FAIR_CAP = 64
/** Where fewer than this share give an answer in the format, the prompt has failed before the tasks were tried. */
const MIN_ANSWERED = 0.25
/** Where partial credit ranks this share of groups, there is something to learn though nothing is wholly right. */
const PARTLY_RANKED = 0.25

export const hasMixedRewards = ({ episodes }: Group<Reply>): boolean =>
  hasVariance(episodes.map(({ reward }) => reward?.total))
const hasMixedScores = ({ episodes }: Group<Reply>): boolean =>
  hasVariance(episodes.map(({ verdict }) => verdict?.score))
const hasMixedVerdicts = ({ episodes }: Group<Reply>): boolean =>
  episodes.some(isAccepted) && episodes.some(({ verdict }) => verdict?.verdict === 'rejected')
const graded = (replies: Reply[]): Reply[] => replies.filter(({ lenient }) => lenient !== null)
const repliesIn = ({ usual, wider, longer }: Sampled): Reply[] => [
  ...usual.replies,
  ...wider,
  ...(longer?.replies ?? []),
]
const lengthsOf = (replies: Reply[]): number[] => replies.map(({ tokens }) => tokens.length)

function summary({ groups, replies, cap }: Draw): Finding {
  const judged = graded(replies)
  const details = {
    replies: replies.length,
    groups: groups.length,
    cap,
    medianTokens: quantile(lengthsOf(replies), 0.5),
    cutOff: shareOf(replies, ({ stop }) => stop === 'length'),
    mixedRewards: shareOf(groups, hasMixedRewards),
    mixedVerdicts: shareOf(groups, hasMixedVerdicts),
    mixedScores: shareOf(groups, hasMixedScores),
    strict: judged.length > 0 ? shareOf(judged, isAccepted) : null,
    lenient: judged.length > 0 ? shareOf(judged, ({ lenient }) => lenient === true) : null,
    reply: transcriptOf(replies[0]!),
  }
  const lines = [
    `${count(replies.length, 'completion')} for ${count(groups.length, 'task')}: the median has ${count(details.medianTokens, 'token')}, and ${percent(details.cutOff)} reach the cap of ${cap}.`,
    details.strict !== null &&
      `${percent(details.strict)} are correct in the requested format, and ${percent(details.lenient!)} in any format.`,
    replies.length > groups.length &&
      `${percent(details.mixedRewards)} of groups have reward variance${judged.length > 0 ? `, and ${percent(details.mixedVerdicts)} both correct and incorrect completions` : ''}.`,
    details.mixedScores > details.mixedVerdicts &&
      `With partial credit, the verifier's scores differ in ${percent(details.mixedScores)} of groups.`,
    `The first completion: ${brief(details.reply, 300)}`,
  ]
  return { check: 'sample', severity: 'info', message: lines.filter(Boolean).join('\n'), details }
}

function lengthCap(bench: Bench, { usual, longer }: Sampled): Finding | undefined {
  const { maxTokens } = bench.kernel.stage.settings
  const lost = usual.replies.filter(isLost)
  const share = lost.length / usual.replies.length
  if (share < MANY_CUT) return undefined
  const finding = {
    check: 'length-cap',
    severity: share >= MOST_CUT ? 'error' : 'warning',
    details: { cutOff: share },
  } as const
  if (shareOf(lost, ({ promptIds }) => promptIds.length + usual.cap > bench.sampler.contextLength) > 0.5) {
    return {
      ...finding,
      message: `${percent(share)} of completions are truncated where the model's context of ${bench.sampler.contextLength} tokens ends.`,
      cure: `Shorten the prompts${ifSettable(bench, 'dataset', 'maxPromptTokens', (name) => ` with ${name}`)}, or choose a model with a longer context in ${setting(bench, 'model', 'name')}.`,
    }
  }
  if (usual.cap < maxTokens) {
    return {
      ...finding,
      severity: 'warning',
      message: `${percent(share)} of completions run past ${usual.cap} tokens, where this check stopped them, so it cannot tell whether ${maxTokens} are enough.`,
      cure: `Check again with --tokens ${16 * maxTokens}, and raise run.maxTokens if they are still truncated.`,
    }
  }
  const stillCut = longer ? shareOf(longer.replies, ({ stop }) => stop === 'length') : 1
  const needed = longer && stillCut < 0.1 ? 1.25 * quantile(lengthsOf(longer.replies), 0.9) : 2 * (longer ?? usual).cap
  const suggested = Math.max(maxTokens + 16, 16 * Math.ceil(needed / 16))
  const evidence = longer
    ? ` With a cap of ${longer.cap}, ${percent(stillCut)} are, and the median has ${count(quantile(lengthsOf(longer.replies), 0.5), 'token')}.`
    : ''
  return {
    ...finding,
    message: `The length cap is too short: ${percent(share)} of completions are truncated at ${count(maxTokens, 'token')}.${evidence}`,
    cure: `Set run.maxTokens=${suggested}${stillCut >= MANY_CUT ? ' or more, or ask for shorter completions' : ''}.`,
    details: { cutOff: share, suggested },
  }
}

function difficulty(bench: Bench, sampled: Sampled, isSetUpWrong: boolean): Finding | undefined {
  const all = graded(repliesIn(sampled))
  // A reply that was cut off says little of the task, if longer ones are there to go by.
  const fair = all.filter((reply) => !sampled.longer || !isLost(reply) || sampled.longer.replies.includes(reply))
  const judged = fair.length >= ENOUGH ? fair : all
  if (judged.length < ENOUGH) return undefined
  const tasks = new Set(judged.map(({ taskId }) => taskId)).size
  const right = judged.filter(({ lenient }) => lenient).length
  const details = { right, replies: judged.length, tasks }
  const [data, model] = [setting(bench, 'dataset', 'path'), setting(bench, 'model', 'name')]
  if (right <= LUCK * judged.length) {
    if (isSetUpWrong || shareOf(sampled.usual.groups, hasMixedScores) >= PARTLY_RANKED) return undefined
    const isMostlyCut = shareOf(judged, ({ stop }) => stop === 'length') >= 0.5
    if (isMostlyCut && (sampled.longer ?? sampled.usual).cap < MIN_FAIR_CAP) return undefined
    const score = `${right} of ${count(judged.length, 'completion')} for ${count(tasks, 'task')} had the correct answer, in any format`
    const answered = judged.filter(({ answer }) => answer !== null).length
    if (isMostlyCut || (bench.extractor && answered < MIN_ANSWERED * judged.length)) {
      return {
        check: 'prompt-not-followed',
        severity: right === 0 ? 'error' : 'warning',
        message: `The model does not follow this prompt: ${score}, but ${isMostlyCut ? 'most were truncated' : `only ${answered} gave an answer as asked`}. That says little about how hard the tasks are.`,
        cure: `Try a simpler prompt, with a worked example in ${setting(bench, 'environment', 'examples')}.${orRecipe(bench, 'tries other prompts')}`,
        details: { ...details, answered },
      }
    }
    return {
      check: 'too-hard',
      severity: right === 0 && tasks >= ENOUGH ? 'error' : 'warning',
      message: `The tasks are too hard for this model with this prompt: ${score}. With so few successes there is little to reinforce.`,
      cure: `Give easier tasks (--data, ${data}) or a stronger model (--model, ${model}), or start with a supervised stage. A higher run.groupSize finds rare successes more often.${orRecipe(bench, 'tries other prompts and a supervised warm-up')}`,
      details,
    }
  }
  if (shareOf(judged, isAccepted) >= 1 - LUCK) {
    return {
      check: 'too-easy',
      severity: 'warning',
      message: `The tasks are too easy for this model: ${right} of ${judged.length} completions are already correct.`,
      cure: `Give harder tasks (--data, ${data})${ifSettable(bench, 'dataset', 'curriculum', (name) => `, or set ${name}=true`)}.`,
      details,
    }
  }
  return undefined
}

function formatIgnored(bench: Bench, sampled: Sampled): Finding | undefined {
  const finished = repliesIn(sampled).filter(({ stop }) => stop !== 'length')
  const formatted = finished.filter(({ answer }) => answer !== null).length
  if (!bench.extractor || !bench.grader || finished.length < ENOUGH || formatted > LUCK * finished.length)
    return undefined
  return {
    check: 'format-ignored',
    severity: 'warning',
    message: `Only ${formatted} of ${finished.length} finished completions give an answer as ${brief(written(bench, '…'))}, so even correct ones get no reward.`,
    cure: `${formatFix(bench, sampled.usual)}${orRecipe(bench, 'tries other prompts')}`,
    details: { formatted, finished: finished.length },
  }
}

function environmentFailing(bench: Bench, { replies }: Draw): Finding | undefined {
  const failed = replies.filter(environmentFailed)
  if (failed.length === 0) return undefined
  return {
    check: 'environment-failing',
    severity: failed.length < 0.25 * replies.length ? 'warning' : 'error',
    message: `The environment failed in ${failed.length} of ${replies.length} episodes: ${brief(failed[0]!.ruling!.reason, 300)}`,
    cure: `Have the entry "${idOf(bench, 'environment')}" answer a bad action with an observation or a ruling, and not with an error.`,
  }
}

function unscored(bench: Bench, { replies }: Draw): Finding | undefined {
  const failed = replies.filter(({ reward, stop }) => reward === null && stop !== 'length')
  if (failed.length < 0.25 * replies.length) return undefined
  return {
    check: 'unscored',
    severity: 'error',
    message: `${failed.length} of ${replies.length} completions got no reward, so training would leave them out (${failed[0]!.verdict?.reason ?? 'a part failed'}).`,
    cure: `Check ${setting(bench, 'dataset', 'reference')}, the verifier and ${setting(bench, 'reward', 'parts')}.`,
  }
}

function tied({ groups, replies }: Draw): Finding | undefined {
  const mixed = groups.filter(hasMixedRewards).length
  if (replies.length === groups.length || !isTiedSample(mixed, groups.length)) return undefined
  return {
    check: 'tied-groups',
    severity: 'warning',
    message: `Only ${mixed} of ${groups.length} groups have reward variance. A group whose completions all score the same gives no learning signal.`,
    cure: 'Raise run.temperature or run.groupSize.',
    details: { mixed, groups: groups.length },
  }
}

const outOfTime = (sampled: Sampled): Finding => ({
  check: 'incomplete',
  severity: 'warning',
  message: `The time limit ended the sample after ${count(repliesIn(sampled).length, 'completion')}, so this check could not tell whether the length cap, the format and the difficulty suit the model.`,
  cure: 'Check again without --seconds.',
})

export function checkSignal(
  bench: Bench,
  sampled: Sampled,
  { isWarmedUp, isSetUpWrong }: Record<'isWarmedUp' | 'isSetUpWrong', boolean>,
): Finding[] {
  const measured = summary(sampled.usual)
  const broken = environmentFailing(bench, sampled.usual)
  if (broken?.severity === 'error') return [measured, broken]
  const failing = unscored(bench, sampled.usual) ?? broken
  // A warm-up is there to change what the model writes, so only faults of the scoring carry over.
  if (isWarmedUp) {
    const message = `${measured.message}\nThis is the model before its supervised warm-up, so it does not show how this stage will start.`
    return [{ ...measured, message }, ...(failing ? [failing] : [])]
  }
  if (sampled.isOutOfTime) return [measured, outOfTime(sampled)]
  const causes = [
    lengthCap(bench, sampled),
    failing,
    difficulty(bench, sampled, isSetUpWrong),
    formatIgnored(bench, sampled),
  ].filter((finding) => finding !== undefined)
  // Ties follow from each of those, and are worth a finding only when nothing else explains them.
  const ties = causes.length === 0 && !isSetUpWrong ? tied(sampled.usual) : undefined
  return [measured, ...causes, ...(ties ? [ties] : [])]
}
