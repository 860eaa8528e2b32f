// Finds lines that have come before, in another spelling or another order.

/** The verifier is asked about this many of the latest lines that have the same numbers and names. */
const MAX_COMPARED = 32

/** Equal for `3*x^{2}` and `3 x^2`. A space or a sign between two digits stays, since it parts two numbers. */
const spelling = (line: string): string =>
  line
    .toLowerCase()
    .replace(/\\(?:left|right)|\\(?=[a-z])/g, '')
    .replace(/\*\*/g, '^')
    .replace(/cdot|times/g, '*')
    .replace(/(?<!\d) | (?!\d)/g, '')
    .replace(/(?<=\^)[{(](\w)[})](?!\d)/g, '$1')
    .replace(/\*(?=[a-z(])/g, '')

/** Equal for lines with the same numbers and names, in any order. */
const ingredients = (line: string): string => (spelling(line).match(/\d+|\p{L}/gu) ?? []).sort().join(' ')

export class Seen {
  private readonly spellings = new Set<string>()
  private readonly alike = new Map<string, string[]>()

  constructor(private readonly isSame: (line: string, earlier: string) => Promise<boolean>) {}

  add(line: string): void {
    this.spellings.add(spelling(line))
    const key = ingredients(line)
    this.alike.set(key, [...(this.alike.get(key) ?? []), line].slice(-MAX_COMPARED))
  }

  async has(line: string): Promise<boolean> {
    if (this.spellings.has(spelling(line))) return true
    for (const earlier of this.alike.get(ingredients(line)) ?? []) if (await this.isSame(line, earlier)) return true
    return false
  }
}
