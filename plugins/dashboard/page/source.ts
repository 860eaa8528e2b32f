// Where the page gets its data: from the server, or from inside itself when it is a report.

import { hitOf, type Place } from '@rlvr/run/matching'
import { API, type Found, type Group, type Query, type Report, type RunCard, type RunUpdate } from '../src/protocol.js'

export type Params = Record<string, string | number | boolean | undefined>

export function encode(params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '' && value !== false)
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()
}

export const addressOf = (name: string, params: Params): string => `${API}${name}?${encode(params)}`

async function get<T>(name: string, params: Params = {}): Promise<T> {
  const response = await fetch(addressOf(name, params)).catch(() => {
    throw new Error('The server does not answer. Start it again with "rlvr ui", and this page will carry on.')
  })
  const body = await response.json()
  if (!response.ok) throw new Error(body.error)
  return body
}

export const fetchCards = (): Promise<RunCard[] | null> => get('runs')

const server = {
  run: (run: string, cursor?: string) => get<RunUpdate>('run', { run, cursor }),
  domains: (run: string) => get<string[]>('domains', { run }),
  search: (run: string, query: Query, limit: number) => get<Found>('search', { run, ...query, limit }),
  group: (run: string, place: Place) => get<Group>('group', { run, ...place }),
}

const embedded = ({ run, groups }: Report): typeof server => ({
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
})

const data = document.getElementById('report')?.textContent

export const report: Report | undefined = data ? JSON.parse(data) : undefined
export const source = report ? embedded(report) : server
