import { printable } from '@rlvr/core'

type Figure = number | null | undefined

const or = (value: Figure, show: (value: number) => string): string => (typeof value === 'number' ? show(value) : '–')

export const percent = (value: Figure, digits = 1): string => or(value, (share) => `${(share * 100).toFixed(digits)}%`)

export const points = (value: Figure): string =>
  or(value, (share) => `${share >= 0 ? '+' : ''}${(share * 100).toFixed(1)}`)

export const decimal = (value: Figure): string =>
  or(value, (number) => (number !== 0 && Math.abs(number) < 0.001 ? number.toExponential(0) : number.toFixed(3)))

export const bytes = (count: number): string =>
  count >= 1e9 ? `${(count / 1e9).toFixed(2)} GB` : `${(count / 1e6).toFixed(count >= 1e7 ? 0 : 1)} MB`

export function duration(seconds: number): string {
  const whole = Math.round(seconds)
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole}s`
  const [large, small, units] =
    whole < 3600 ? [whole / 60, whole % 60, 'ms'] : [whole / 3600, Math.floor(whole / 60) % 60, 'hm']
  return `${Math.floor(large)}${units[0]}${String(small).padStart(2, '0')}${units[1]}`
}

/** One safe line. A long text loses its middle, since a reply's answer is at its end. */
export function excerpt(text: string, width: number): string {
  const chars = [...printable(text.replace(/\s+/g, ' ').trim())]
  if (chars.length <= width) return chars.join('')
  const half = Math.floor((width - 3) / 2)
  return `${chars.slice(0, half).join('')} … ${chars.slice(-half).join('')}`
}
