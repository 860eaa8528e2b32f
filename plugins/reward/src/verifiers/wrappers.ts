// Verifiers made of other verifiers, which they name by instance id.

import {
  type AnswerKind,
  definePlugin,
  type Extraction,
  lastTurn,
  mean,
  type Need,
  rejected,
  suggest,
  type Task,
  unscorable,
  type Verdict,
  type Verifier,
  type VerifyRequest,
} from '@rlvr/core'
import { routedIds, routeOf, routesSchema } from '@rlvr/core/helpers'
import { kindOf, readVerdict, timedExtractor, wholeReply } from '@rlvr/grading'
import { graderLimits, membersOf } from './isolate.js'

function limitsOf(verifiers: Verifier[]): Pick<Verifier, 'bounded' | 'ownDeadline'> {
  const bounded = verifiers.every((one) => one.bounded)
  return { bounded, ownDeadline: bounded && verifiers.some((one) => one.ownDeadline) }
}

/** Picks a verifier by the task's domain. A task that has none is unscorable. */
export const route = definePlugin({
  name: '@rlvr/plugin-reward#route',
  kernel: '^1.0.0',
  schema: routesSchema('verifier'),
  provides: ['verifier'],
  requires: (routes) => routedIds(routes).map(need),
  setup(ctx, routes) {
    const members = membersOf(ctx, routedIds(routes))
    const pick = (task: Task): Verifier | undefined => members.get(routeOf(routes, task) ?? '')
    ctx.provide('verifier', {
      ...limitsOf([...members.values()]),
      answerKind: (task) => {
        const verifier = pick(task)
        return verifier ? kindOf(verifier, task) : 'reply'
      },
      ...([...members.values()].some(({ schemaOf }) => schemaOf) && {
        schemaOf: (task: Task) => pick(task)?.schemaOf?.(task),
      }),
      verify(request) {
        const verifier = pick(request.task)
        if (verifier) return verifier.verify(request)
        const { domain = '' } = request.task
        const hint = suggest(domain, Object.keys(routes.domains))
        return unscorable(`no verifier for the domain "${domain}".${hint} Add it to ${ctx.id}.domains.`)
      },
    })
  },
})

/** Asks several verifiers about one reply. */
export const combine = definePlugin({
  name: '@rlvr/plugin-reward#combine',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      verifiers: {
        type: 'array',
        items: { type: 'string' },
        minItems: 1,
        uniqueItems: true,
        description: 'The ids of the verifiers.',
      },
      mode: {
        enum: ['all', 'any', 'mean', 'first'],
        default: 'all',
        description: 'all: the worst verdict. any: the best. mean: the mean score. first: the first that can score.',
      },
    },
    required: ['verifiers'],
    additionalProperties: false,
  },
  provides: ['verifier'],
  requires: ({ verifiers }) => [...verifiers.map(need), { kind: 'extractor', optional: true }],
  setup(ctx, { verifiers: ids, mode }) {
    const verifiers = [...membersOf(ctx, ids).values()]
    const extractor = timedExtractor(ctx.find('extractor'), graderLimits(ctx).timeout)
    const answerKind = (task: Task): AnswerKind => {
      const kinds = verifiers.map((verifier) => kindOf(verifier, task))
      return kinds.find((kind) => kind === 'math' || kind === 'text') ?? kinds[0]!
    }
    // The answer was extracted for one kind, so a verifier of another kind needs its own.
    const answerFor = (verifier: Verifier, { task, episode }: VerifyRequest): Extraction | undefined => {
      const kind = kindOf(verifier, task)
      if (!episode || kind === answerKind(task)) return undefined
      if (kind === 'outcome') return { answer: episode.text }
      const { text } = lastTurn(episode)
      if (kind === 'reply' || kind === 'json') return wholeReply(text)
      return extractor?.extract({ text, task, kind, lenient: true, cutOff: episode.stop === 'length' })
    }
    const schemaOf = async (task: Task): Promise<string | undefined> =>
      (await Promise.all(verifiers.map((verifier) => verifier.schemaOf?.(task)))).find(Boolean)
    ctx.provide('verifier', {
      ...limitsOf(verifiers),
      answerKind,
      ...(verifiers.some((verifier) => verifier.schemaOf) && { schemaOf }),
      async verify(request) {
        const ask = async (verifier: Verifier): Promise<Verdict> => {
          const own = answerFor(verifier, request)
          if (own?.answer === null) return rejected(own.reason)
          return readVerdict(await verifier.verify({ ...request, ...own }))
        }
        const verdicts: Verdict[] = []
        if (mode !== 'first') verdicts.push(...(await Promise.all(verifiers.map(ask))))
        else for (const verifier of verifiers) if (verdicts.every(isUnscorable)) verdicts.push(await ask(verifier))
        const each = verdicts.map(({ verdict, score, reason }, at) => [ids[at], { verdict, score, reason }])
        const merged = merge[mode](verdicts)
        return { ...merged, details: { ...merged.details, verifiers: Object.fromEntries(each) } }
      },
    })
  },
})

const need = (id: string): Need => ({ kind: 'verifier', id })

const isUnscorable = ({ verdict }: Verdict): boolean => verdict === 'unscorable'

const worstFirst = (verdicts: Verdict[]): Verdict[] =>
  verdicts.toSorted(
    (a, b) => Number(a.verdict === 'accepted') - Number(b.verdict === 'accepted') || a.score! - b.score!,
  )

// An unscorable verdict stands unless it could not have changed the result.
const merge: Record<'all' | 'any' | 'mean' | 'first', (verdicts: Verdict[]) => Verdict> = {
  all: (verdicts) =>
    verdicts.find(isUnscorable) ?? {
      ...worstFirst(verdicts)[0]!,
      confidence: Math.min(...verdicts.map(({ confidence }) => confidence)),
    },
  any: (verdicts) => {
    const best = worstFirst(verdicts.filter((verdict) => !isUnscorable(verdict))).at(-1)
    return best?.verdict === 'accepted' ? best : (verdicts.find(isUnscorable) ?? best!)
  },
  mean: (verdicts) =>
    verdicts.find(isUnscorable) ?? {
      ...worstFirst(verdicts)[0]!,
      score: mean(verdicts.map(({ score }) => score!)),
      confidence: mean(verdicts.map(({ confidence }) => confidence)),
    },
  first: (verdicts) => verdicts.at(-1)!,
}
