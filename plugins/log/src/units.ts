export const bytes = (count: number): string =>
  count >= 1e9 ? `${(count / 1e9).toFixed(2)} GB` : `${(count / 1e6).toFixed(count >= 1e7 ? 0 : 1)} MB`

export function duration(seconds: number): string {
  const whole = Math.round(seconds)
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole}s`
  const [large, small, units] =
    whole < 3600 ? [whole / 60, whole % 60, 'ms'] : [whole / 3600, Math.floor(whole / 60) % 60, 'hm']
  return `${Math.floor(large)}${units[0]}${String(small).padStart(2, '0')}${units[1]}`
}
