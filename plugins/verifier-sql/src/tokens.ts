// Cuts SQL into tokens. SQLite itself parses and runs it; this only finds literals and the outermost clauses.

export interface Token {
  kind: 'word' | 'name' | 'string' | 'number' | 'sign'
  /** Without quotes. A word is in lower case. */
  text: string
  end: number
  /** How many brackets are open around it. */
  depth: number
}

const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|(?<string>'[^']*(?:''[^']*)*'?)|(?<name>"[^"]*(?:""[^"]*)*"?|`[^`]*`?|\[[^\]]*\]?)|(?<number>0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)|(?<word>[\w$\u0080-\uffff]+)|(?<sign>[^ \t\n\r\f])/gi
const KINDS = ['string', 'name', 'number', 'word', 'sign'] as const

export function tokenize(sql: string): Token[] {
  const tokens: Token[] = []
  let depth = 0
  for (const { 0: raw, index, groups } of sql.matchAll(TOKEN)) {
    const kind = KINDS.find((name) => groups![name] !== undefined)
    if (!kind) continue
    const isQuoted = kind === 'string' || kind === 'name'
    const text = isQuoted ? raw.slice(1, -1).replaceAll(raw[0]!.repeat(2), raw[0]!) : raw.toLowerCase()
    if (raw === ')') depth--
    tokens.push({ kind, text, end: index + raw.length, depth })
    if (raw === '(') depth++
  }
  return tokens
}

export const isEnd = ({ kind, text }: Token): boolean => kind === 'sign' && text === ';'

/** The SQL of a completion: all of it, or its one fenced block. Undefined if it has different blocks. */
export function sqlIn(answer: string): string | undefined {
  const blocks = answer
    .split(/`{3,}/)
    .filter((_, at, all) => at % 2 === 1 && at < all.length - 1)
    .map((block) => block.replace(/^ ?(?:(?!select|with|values)[\w-]*[^\S\n]*\n|sql(?:ite)? )/i, '').trim())
  const [first = answer.trim(), second] = new Set(blocks.filter(Boolean))
  return second === undefined ? first : undefined
}
