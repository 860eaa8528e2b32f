// All that a view shows is in the address after "#", so that any view can be linked to, in a report too.
import { signal } from '@preact/signals'
import { encode, type Params } from './source.js'

function readAddress(): { view: string; params: Record<string, string | undefined> } {
  const [, view = '', query] = /^#\/?([^?]*)\??(.*)$/.exec(location.hash) ?? []
  return { view, params: Object.fromEntries(new URLSearchParams(query)) }
}

export const route = signal(readAddress())

/** The parameters that each view of each run had when it was left. */
const left = new Map<string, Params>()
addEventListener('hashchange', () => {
  const { view, params } = route.value
  left.set(JSON.stringify([view || 'overview', params.run]), params)
  route.value = readAddress()
})

export const link = (view: string, params: Params = {}): string => `#/${view}?${encode(params)}`.replace(/\?$/, '')

/** A view of the run, as the reader left it. */
export const linkBack = (view: string, run: string): string =>
  view === route.value.view ? linkHere({ run }) : link(view, { ...left.get(JSON.stringify([view, run])), run })

/** The current view with some of its parameters changed. */
export const linkHere = (changes: Params, { view, params } = route.value): string =>
  link(view, { ...params, ...changes })

export const go = (address: string): void => location.assign(address)

/** Adds no step to the history. It reads the address anew, since `route` follows only after an event. */
export const adjust = (changes: Params): void => location.replace(linkHere(changes, readAddress()))

export const countOf = (text: string | undefined): number | undefined =>
  text !== undefined && /^\d{1,12}$/.test(text) ? Number(text) : undefined
