// All that a view shows is in the address after "#", so that any view can be linked to, in a report too.
import { signal } from '@preact/signals'
import { encode, type Params } from './source.js'

function readAddress(): { view: string; params: Record<string, string | undefined> } {
  const [, view = '', query] = /^#\/?([^?]*)\??(.*)$/.exec(location.hash) ?? []
  return { view, params: Object.fromEntries(new URLSearchParams(query)) }
}

export const route = signal(readAddress())
addEventListener('hashchange', () => (route.value = readAddress()))

export const link = (view: string, params: Params = {}): string => `#/${view}?${encode(params)}`.replace(/\?$/, '')

/** The current view with some of its parameters changed. */
export const linkHere = (changes: Params, { view, params } = route.value): string =>
  link(view, { ...params, ...changes })

export const go = (address: string): void => location.assign(address)

/** Adds no step to the history. It reads the address anew, since `route` follows only after an event. */
export const adjust = (changes: Params): void => location.replace(linkHere(changes, readAddress()))

export const countOf = (text: string | undefined): number | undefined =>
  text !== undefined && /^\d{1,12}$/.test(text) ? Number(text) : undefined
