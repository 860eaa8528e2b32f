// What the server answers at each address.
import { VERDICT_FILTERS } from '@rlvr/run/matching'
import type { Catalog, Listed } from './catalog.js'
import { API, type Query } from './protocol.js'
import { reportOf } from './report.js'
import { domainsOf, groupAt, search } from './rollouts.js'
import { readCard, readUpdate } from './run.js'

const LONGEST_TEXT = 500
const MOST_GROUPS = 20_000

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

type Answer = { json: unknown } | { download: string; html: string }

function countIn(params: URLSearchParams, name: string): number | undefined {
  const text = params.get(name)
  if (text === null) return undefined
  if (!/^\d{1,12}$/.test(text)) throw new Refusal(400, `"${name}" must be a whole number.`)
  return Number(text)
}

function queryIn(params: URLSearchParams): Query {
  const [text, task, domain, named] = ['text', 'task', 'domain', 'verdict'].map((name) => params.get(name) ?? undefined)
  const verdict = VERDICT_FILTERS.find((one) => one === named)
  if (named !== verdict) throw new Refusal(400, `"verdict" must be one of: ${VERDICT_FILTERS.join(', ')}.`)
  if (text && text.length > LONGEST_TEXT) throw new Refusal(400, `Search for ${LONGEST_TEXT} characters at most.`)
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

export async function answer(catalog: Catalog, { pathname, searchParams: params }: URL): Promise<Answer> {
  const listed = (): Listed => {
    const id = params.get('run') ?? ''
    const found = catalog.find(id)
    if (!found) throw new Refusal(404, `There is no run "${id}" here.`)
    return found
  }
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
    case `/${API}report`:
      return { download: `${listed().id.replace(/[^\w.-]+/g, '-')}.html`, html: reportOf(listed()) }
    default:
      throw new Refusal(404, 'There is nothing at this address. If rlvr has been upgraded, reload the page.')
  }
}
