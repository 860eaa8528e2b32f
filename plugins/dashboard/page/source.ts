// Where the page gets its data: from the server, or from inside itself when it is a report.

import { hitOf, type Place } from '@rlvr/run/matching'
import { type CaseQuery, type Selection, select } from '../src/cases.js'
import type { Found, Group, Offer, Query, Question, Report, RunCard, RunUpdate, Utterance } from '../src/protocol.js'
import { API } from '../src/protocol.js'

export type Params = Record<string, string | number | boolean | undefined>

/** A server that is stopped, as by Ctrl-Z, takes a connection and never answers. */
const POLL_TIMEOUT_MS = 8000

export class Unreachable extends Error {}

export function encode(params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '' && value !== false)
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()
}

export const addressOf = (name: string, params: Params): string => `${API}${name}?${encode(params)}`

function unreachable(): never {
  throw new Unreachable('The server does not answer. Start it again with "rlvr ui", and this page will reconnect.')
}

async function request(name: string, params: Params, init?: RequestInit): Promise<Response> {
  const response = await fetch(addressOf(name, params), init).catch(unreachable)
  if (!response.ok) throw new Error((await response.json()).error)
  return response
}

const get = async <T>(name: string, params: Params = {}, init?: RequestInit): Promise<T> =>
  (await request(name, params, init)).json().catch(unreachable)

export const fetchCards = (): Promise<RunCard[] | null> => get('runs')

export const fetchOffer = (run: string): Promise<Offer> => get('offer', { run })

export async function* ask(run: string, question: Question, signal: AbortSignal): AsyncGenerator<Utterance> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(question) }
  const { body } = await request('ask', { run }, { ...init, signal })
  const reader = body!.pipeThrough(new TextDecoderStream()).getReader()
  for (let rest = '', read = await reader.read(); !read.done; read = await reader.read().catch(unreachable)) {
    const lines = (rest + read.value).split('\n')
    rest = lines.pop()!
    for (const line of lines) yield JSON.parse(line)
  }
}

const server = {
  run: (run: string, last?: RunUpdate) => {
    const signal = last && !last.more ? AbortSignal.timeout(POLL_TIMEOUT_MS) : undefined
    return get<RunUpdate>('run', { run, cursor: last?.cursor }, { signal })
  },
  domains: (run: string) => get<string[]>('domains', { run }),
  search: (run: string, query: Query, limit: number) => get<Found>('search', { run, ...query, limit }),
  group: (run: string, place: Place) => get<Group>('group', { run, ...place }),
  cases: (run: string, query: CaseQuery) => get<Selection>('cases', { run, ...query }),
}

const embedded = ({ run, groups, heldOut }: Report): typeof server => ({
  run: async () => run,
  domains: async () => groups.flatMap(({ task }) => task.domain ?? []),
  async search(_, query) {
    const { from = 0, to = Number.POSITIVE_INFINITY, oldestFirst } = query
    const hits = groups.filter(({ step }) => step >= from && step <= to).flatMap((group) => hitOf(group, query) ?? [])
    return { hits: oldestFirst ? hits : hits.sort((a, b) => b.step - a.step), next: null, problems: [] }
  },
  async group(_, { step, group }) {
    const found = groups.find((one) => one.step === step && one.group === group)
    if (!found) throw new Error(`This report does not hold group ${group} of step ${step}.`)
    return found
  },
  cases: async (_, query) => select(heldOut, query),
})

const data = document.getElementById('report')?.textContent

export const report: Report | undefined = data ? JSON.parse(data) : undefined
export const source = report ? embedded(report) : server
