// Decimal commas. One reference seldom tells: `3,5` may be two numbers, and `1,250` a thousand and more.

const WITH_COMMA = /^([-−+]?[€$£]? ?)(\d{1,3}(?:[. \u00a0\u202f]\d{3})+|\d+)(?:,(\d+))?( ?[^\d,.]{0,12})$/
const SURE = /^\D*(?:\d{1,3}(?:\.\d{3})+,\d|0,\d\d|\d+,0\d(?!\d))/
const GROUPED = /^\D*[1-9]\d{0,2},\d{3}\D*$/
const WITH_POINT = /^\D*(?:\d*\.(?:\d{1,2}|\d{4,})|0\.\d+|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2,})\D*$/

/** The number with a point and no grouping, unless that changes nothing. */
export function withPoint(reference: string): string | undefined {
  const [, before, whole, decimals, after] = WITH_COMMA.exec(reference) ?? []
  const pointed = whole && `${before}${whole.replace(/\D/g, '')}${decimals ? `.${decimals}` : ''}${after}`
  return pointed === reference ? undefined : pointed
}

/** The references' decimal mark, or one reference that could be read either way. `delimiter` is set for a table. */
export function decimalMarkOf(references: string[], delimiter: string | undefined): '.' | ',' | { unclear: string } {
  const commas = references.filter((text) => WITH_COMMA.exec(text)?.[3])
  const points = references.filter((text) => WITH_POINT.test(text))
  const hasLists = references.some((text) => /\d, \d|,-\d|\d,\d{1,2},\d/.test(text))
  const areNumbers = references.every((text) => WITH_COMMA.test(text) || WITH_POINT.test(text))
  const [ungrouped] = commas.filter((text) => !GROUPED.test(text))
  const isSure = commas.some((text) => SURE.test(text))
  // A spreadsheet that saves with semicolons does so because its numbers have commas.
  const isLocal = delimiter === ';'
  if (commas.length === 0 || hasLists || !(areNumbers || isLocal)) return '.'
  if (!ungrouped) return isLocal && points.length === 0 ? { unclear: commas[0]! } : '.'
  if (points.length === 0 && (isSure || isLocal)) return ','
  return isSure || delimiter !== undefined ? { unclear: ungrouped } : '.'
}
