// A closed grammar, read by precedence climbing. What a piece of text means depends on where it stands, so there is no lexer.
import { bind, constantsOf, type Formula, named, node, type Operator, type Sign, signsOf } from '../formula.js'
import { brief, MAX_DEPTH, MAX_LENGTH } from '../limits.js'
import * as written from './notation.js'

export class Unreadable extends Error {}

export interface Dialect {
  /** Reads arithmetic, so that a name can hold no `-` or `+`. */
  arithmetic?: boolean
  /** Lets slips be repaired, and hears of each. */
  repaired?: ((what: string) => void) | undefined
  /** Whether `name (…)`, with a space, applies the name. By default it does. */
  takesArguments?(name: string): boolean
}

const { LEVELS } = written
const OPEN = /[([{]/y
const CLOSE = /[)\]}]/y
const COMMA = /,/y
const AND: written.Infix = { pattern: COMMA, op: 'and', level: LEVELS.and }
/** Where an atom follows a bracket with nothing between them. */
const GAP: written.Infix = { ...AND, pattern: /(?<=\)\s*)(?=¬?\s*\p{Lu}[\p{L}\p{N}_]*\()/uy }

class Parser {
  at = 0
  private depth = 0
  private brackets = 0
  /** How many more brackets open than close. */
  private unclosed: number
  private readonly infixes: written.Infix[]

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {
    if (text.length > MAX_LENGTH) throw new Unreadable(`it is longer than ${MAX_LENGTH} characters`)
    this.unclosed = text.split(/[([{]/).length - text.split(/[)\]}]/).length
    this.infixes = dialect.arithmetic ? [...written.LOGICAL, ...written.ARITHMETIC] : written.LOGICAL
  }

  whole(): Formula {
    let formula = this.expression(0)
    while (this.unclosed < 0 && this.dialect.repaired && this.take(CLOSE)) {
      this.dialect.repaired('dropped a bracket that closes nothing')
      this.unclosed++
      formula = this.continued(formula, 0)
    }
    this.take(/[.;,]?\s*$/y)
    if (this.at >= this.text.length) return formula
    const isSum = !this.dialect.arithmetic && this.peek(/[-+*<>≤≥]/y)
    return this.fail(isSum ? 'a connective, since only puzzles have arithmetic,' : 'a connective')
  }

  expression(level: number): Formula {
    this.descend()
    const formula = this.continued(this.operand(), level)
    this.depth--
    return formula
  }

  private continued(first: Formula, level: number): Formula {
    const { depth } = this
    let left = first
    let previous: written.Infix | undefined
    let compared = first
    for (let infix = this.infix(level); infix; infix = this.infix(level)) {
      const right = this.expression(infix.op === 'implies' && !infix.swapped ? infix.level : infix.level + 1)
      if (previous?.op === infix.op && (infix.op === 'and' || infix.op === 'or')) {
        left.args.push(right)
        continue
      }
      this.descend()
      // `a < b < c` says two things.
      const isChain = infix.level === LEVELS.relation && previous?.level === LEVELS.relation
      const sides = [isChain ? compared : left, right]
      const joined = node(infix.op, ...(infix.swapped ? sides.reverse() : sides))
      const signed = infix.negated ? node('not', joined) : joined
      left = isChain ? node('and', left, signed) : signed
      previous = infix
      compared = right
    }
    this.depth = depth
    return left
  }

  private infix(level: number): written.Infix | undefined {
    const { repaired } = this.dialect
    const guesses = !repaired ? [] : this.brackets > 0 ? [AND, GAP] : [GAP]
    const infix = [...this.infixes, ...guesses].find(({ pattern }) => this.peek(pattern) !== undefined)
    if (!infix || infix.level < level) return undefined
    if (guesses.includes(infix)) repaired!(infix === AND ? 'read a comma as ∧' : 'put ∧ between two atoms')
    this.take(infix.pattern)
    return infix
  }

  private operand(): Formula {
    const { arithmetic } = this.dialect
    if (this.take(written.NOT) || (!arithmetic && this.take(written.MINUS))) {
      return node('not', this.expression(LEVELS.relation))
    }
    if (this.take(written.MINUS))
      return node('-', { op: 'number', name: '0', args: [] }, this.expression(LEVELS.product))
    if (this.take(written.TRUE)) return node('true')
    if (this.take(written.FALSE)) return node('false')
    if (this.take(written.IF)) {
      const condition = this.expression(0)
      return node('implies', condition, this.take(written.THEN) ? this.expression(LEVELS.implies) : this.fail('"then"'))
    }
    const quantifier = this.take(written.QUANTIFIER)
    if (quantifier) return this.quantified(quantifier)
    if (this.take(OPEN)) {
      this.brackets++
      const inner = this.expression(0)
      this.brackets--
      this.close(this.peek(/\.?\s*$/y) !== undefined)
      return inner
    }
    const prefix = this.take(written.PREFIX)?.replace(/\W/g, '').toLowerCase() as Operator | undefined
    if (!prefix) return this.atom()
    const args = this.list(() => this.expression(0))
    return args.length === 2 || prefix === 'and' || prefix === 'or' ? node(prefix, ...args) : this.fail('two operands')
  }

  private quantified(word: string): Formula {
    const names = [this.take(written.VARIABLE) ?? this.fail('a variable')]
    // `∀x, y (…)` binds two variables, and `∀x, p(x)` one.
    const further = /,?\s*[a-z]\d*(?=\s*[,.:]|\s+[\p{L}([¬~∀∃])|,?\s*[u-z]\d*(?=[([])/uy
    for (let more = this.take(further); more; more = this.take(further)) names.push(more.replace(/\W/g, ''))
    for (const _ of names) this.descend()
    let body = this.expression(this.take(/[.:,]/y) ? 0 : LEVELS.relation)
    if (names.some((name) => this.isUsedAhead(name))) body = this.continued(body, 0)
    this.depth -= names.length
    for (const name of names) refuseIdle(word, name, body)
    if (word === '∃!') return names.length === 1 ? unique(names[0]!, body) : this.fail('one variable after ∃!')
    const op = /∀|all/i.test(word) ? 'forall' : 'exists'
    const bound = names.reduceRight((inner, name) => bind(op, name, inner), body)
    return word === '∄' ? node('not', bound) : bound
  }

  /** Whether the variable occurs again, unbound, before the enclosing bracket closes. */
  private isUsedAhead(name: string): boolean {
    let depth = 0
    const words = /(?:[∀∃∄]!?|\b(?:forall|all|exists?|some)\s)[\s,]*(?:\p{Ll}\d*\b[\s,]*)*|[\p{L}\p{N}_']+|[()[\]]/giu
    for (const [word] of this.text.slice(this.at).matchAll(words)) {
      if (word === name) return true
      if (/^[([]/.test(word)) depth++
      else if (/^[)\]]/.test(word) && --depth < 0 && this.brackets > 0) return false
      else if (word.split(/[^\p{L}\p{N}_']+/u).includes(name)) return false
    }
    return false
  }

  private atom(): Formula {
    const { arithmetic, takesArguments = () => true } = this.dialect
    const name = this.take(arithmetic ? written.PLAIN_NAME : written.NAME) ?? this.fail('a formula')
    if (arithmetic && /^\d+$/.test(name)) return { op: 'number', name, args: [] }
    const applies = (this.text[this.at] === '(' || takesArguments(name)) && this.take(/\((?!\+\))/y)
    return named(name, applies ? this.list(() => (arithmetic ? this.expression(0) : this.term())) : [])
  }

  private term(): Formula {
    this.descend()
    const name = this.take(written.ARGUMENT)?.trim().replace(/\s+/g, ' ') ?? this.fail('a name')
    const term = named(name.replace(/^["'“](.+)["'”]$/, '$1'), this.take(/\(/y) ? this.list(() => this.term()) : [])
    this.depth--
    return term
  }

  /** After the opening bracket. */
  private list(item: () => Formula): Formula[] {
    const { brackets } = this
    this.brackets = 0
    const items = this.peek(CLOSE) ? [] : [item()]
    while (this.take(COMMA)) items.push(item())
    this.brackets = brackets
    this.close(true)
    return items
  }

  private close(mayBeMissing: boolean): void {
    if (this.take(CLOSE)) return
    if (!mayBeMissing || this.unclosed-- <= 0 || !this.dialect.repaired) this.fail('a closing bracket')
    this.dialect.repaired('closed an open bracket')
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) throw new Unreadable(`it nests deeper than ${MAX_DEPTH} levels`)
  }

  private peek(pattern: RegExp): string | undefined {
    while (/\s/.test(this.text[this.at] ?? '')) this.at++
    pattern.lastIndex = this.at
    return pattern.exec(this.text)?.[0]
  }

  private take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern)
    this.at += found?.length ?? 0
    return found
  }

  private fail(wanted: string): never {
    const rest = this.text.slice(this.at)
    throw new Unreadable(`it needs ${wanted} at ${rest ? brief(rest) : 'its end'}`)
  }
}

/** `Some dogs bark` and `∀x (Fx → Gx)` fit the grammar, but would be read as saying something else. */
function refuseIdle(word: string, variable: string, body: Formula): void {
  const bare = [...signsOf([body]).values()].filter(({ arity }) => arity === 0)
  if (bare.some(({ name, isPredicate }) => name === variable && !isPredicate)) return
  const hidesIt = ({ name, isPredicate }: Sign): boolean =>
    isPredicate && (name === variable || (/^\p{Lu}[a-eu-z]{1,3}$/u.test(name) && name.includes(variable)))
  if ((/^\w/.test(word) && !/^.\d*$/.test(variable)) || bare.some(hidesIt)) {
    throw new Unreadable(`its variable ${brief(variable)} is no predicate's argument, as x is in P(x)`)
  }
}

function unique(name: string, body: Formula): Formula {
  const taken = new Set([name, ...constantsOf([body])])
  let other = `${name}'`
  while (taken.has(other)) other += "'"
  return bind('exists', other, bind('forall', name, node('iff', body, node('=', named(name), named(other)))))
}

/** Throws `Unreadable`. */
export const parse = (text: string, dialect: Dialect = {}): Formula =>
  new Parser(written.plain(text).trim(), dialect).whole()

/** The formula that opens `text`, which must be `plain` already, and what follows it. */
export function parseOpening(text: string, dialect: Dialect): { formula: Formula; rest: string } | undefined {
  try {
    const parser = new Parser(text, dialect)
    return { formula: parser.expression(0), rest: text.slice(parser.at).trim() }
  } catch (error) {
    if (error instanceof Unreadable) return undefined
    throw error
  }
}
