// Figures and text as the page writes them.

export type Format = (value: number | null | undefined) => string

const orDash =
  (write: (value: number) => string): Format =>
  (value) =>
    typeof value === 'number' && Number.isFinite(value) ? write(value).replace(/^-/, '−') : '–'

export const percent = orDash((value) => `${Number((value * 100).toFixed(1))}%`)

export const number = orDash((value) => {
  const size = Math.abs(value)
  if (size >= 1e7 || (size < 1e-3 && size > 0)) return Number(value.toPrecision(2)).toExponential()
  return size >= 100 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)))
})

export const signed = orDash((value) => (value > 0 ? '+' : '') + number(value))

/** A difference of two shares, in percentage points. */
export const points = orDash((value) => signed(Number((value * 100).toFixed(1))))

export const bytes = orDash((value) => (value >= 1e9 ? `${number(value / 1e9)} GB` : `${number(value / 1e6)} MB`))

export const duration = orDash((seconds) => {
  if (seconds > 0 && seconds < 1) return `${number(seconds * 1000)} ms`
  if (seconds < 120) return `${number(seconds)} s`
  return seconds < 7200 ? `${number(seconds / 60)} min` : `${number(seconds / 3600)} h`
})

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`

export const date = (text: string | undefined): string =>
  text ? new Date(text).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : ''

/** Spells out control characters and those that reorder text, as the terminal does, so that none can hide. */
export const visible = (text: unknown): string =>
  (typeof text === 'string' ? text : (JSON.stringify(text) ?? '')).replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
