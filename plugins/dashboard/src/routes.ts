// What the server answers at each address.
import { VERDICT_FILTERS } from '@rlvr/run/matching'
import { type CaseQuery, CHANGES, select } from './cases.js'
import type { Catalog, Listed } from './catalog.js'
import { readHeldOut } from './evaluations.js'
import { offerFor, type Playground } from './playground.js'
import { API, type Offer, type Query, type Question, type Utterance } from './protocol.js'
import { reportOf } from './report.js'
import { domainsOf, groupAt, search } from './rollouts.js'
import { readCard, readUpdate } from './run.js'

const LONGEST_TEXT = 500
const MOST_GROUPS = 20_000
const MOST_CASES = 200

/** The one address that takes a POST. */
export const ASK = `/${API}ask`

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

export interface Site {
  catalog: Catalog
  /** Or why there is none. */
  playground: Playground | string
}

export type Speech = (say: (utterance: Utterance) => void, signal: AbortSignal) => Promise<void>
type Answer = { json: unknown } | { download: string; html: string } | { speech: Speech }

function countIn(params: URLSearchParams, name: string): number | undefined {
  const text = params.get(name)
  if (text === null) return undefined
  if (!/^\d{1,12}$/.test(text)) throw new Refusal(400, `"${name}" must be a whole number.`)
  return Number(text)
}

function choiceIn<Choice>(params: URLSearchParams, name: string, choices: readonly Choice[]): Choice | undefined {
  const choice = choices.find((one) => one === params.get(name))
  if (!choice && params.has(name)) throw new Refusal(400, `"${name}" must be one of: ${choices.join(', ')}.`)
  return choice
}

function searchIn(params: URLSearchParams): string | undefined {
  const text = params.get('text') ?? undefined
  if (text && text.length > LONGEST_TEXT) throw new Refusal(400, `Search for ${LONGEST_TEXT} characters at most.`)
  return text
}

function caseQueryIn(params: URLSearchParams): CaseQuery {
  const [since, until, offset, limit = 0] = ['since', 'until', 'offset', 'limit'].map((name) => countIn(params, name))
  const [domain, reason] = ['domain', 'reason'].map((name) => params.get(name) ?? undefined)
  const [change, text] = [choiceIn(params, 'change', CHANGES), searchIn(params)]
  return { since, until, change, domain, reason, text, offset, limit: Math.min(limit, MOST_CASES) }
}

function questionIn(body: unknown): Question {
  const [prompt, context, reference, domain] = ['prompt', 'context', 'reference', 'domain'].map((name) => {
    const value: unknown = Object(body)[name]
    return typeof value === 'string' && value.trim() ? value.trim() : undefined
  })
  if (prompt === undefined) throw new Refusal(400, 'Type a prompt.')
  return { prompt, context, reference, domain }
}

function queryIn(params: URLSearchParams): Query {
  const [task, domain] = ['task', 'domain'].map((name) => params.get(name) ?? undefined)
  const [verdict, text] = [choiceIn(params, 'verdict', VERDICT_FILTERS), searchIn(params)]
  const oldestFirst = params.get('oldestFirst') === 'true'
  return { from: countIn(params, 'from'), to: countIn(params, 'to'), text, task, domain, verdict, oldestFirst }
}

function groupIn(params: URLSearchParams, { run }: Listed) {
  const place = { step: countIn(params, 'step') ?? 0, group: countIn(params, 'group') ?? 0 }
  const problems: string[] = []
  const group = groupAt(run, place, problems)
  if (!group) throw new Refusal(404, problems[0] ?? `Step ${place.step} has no stored group ${place.group}.`)
  return group
}

export async function answer({ catalog, playground }: Site, url: URL, body?: unknown): Promise<Answer> {
  const { pathname, searchParams: params } = url
  const listed = (): Listed => {
    const id = params.get('run') ?? ''
    const found = catalog.find(id)
    if (!found) throw new Refusal(404, `There is no run "${id}" here.`)
    return found
  }
  const offer = (): Offer => (typeof playground === 'string' ? { obstacle: playground } : offerFor(listed()))
  switch (pathname) {
    case `/${API}runs`:
      return { json: catalog.list().map(readCard) }
    case `/${API}run`:
      return { json: readUpdate(listed(), params.get('cursor') ?? undefined) }
    case `/${API}domains`:
      return { json: domainsOf(listed().run) }
    case `/${API}search`: {
      const wanted = Math.min(countIn(params, 'limit') ?? 1, MOST_GROUPS)
      return { json: await search(listed().run, queryIn(params), wanted) }
    }
    case `/${API}group`:
      return { json: groupIn(params, listed()) }
    case `/${API}cases`: {
      const problems: string[] = []
      return { json: select(readHeldOut(listed().run, problems), caseQueryIn(params), problems) }
    }
    case `/${API}offer`:
      return { json: offer() }
    case ASK: {
      const [terms, { run }, question] = [offer(), listed(), questionIn(body)]
      if ('obstacle' in terms) throw new Refusal(409, terms.obstacle)
      return { speech: (say, signal) => (playground as Playground).ask(run, question, say, signal) }
    }
    case `/${API}report`:
      return { download: `${listed().id.replace(/[^\w.-]+/g, '-')}.html`, html: reportOf(listed()) }
    default:
      throw new Refusal(404, 'There is nothing at this address. If rlvr has been upgraded, reload the page.')
  }
}
