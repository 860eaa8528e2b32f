// The grammar of whole answers: lists of statements, relations, set operations and ratios.

import { refuse } from '../limits.js'
import { readSum } from './arithmetic.js'
import { Cursor } from './cursor.js'
import { tokenize } from './lexer.js'
import { readQuantity } from './quantities.js'
import { type Hints, implied, NO_HINTS, type Token } from './token.js'
import { apply, type Node, type Relation, symbol } from './tree.js'
import { FILLERS, NUMBER_SETS, SAYINGS, setOf } from './vocabulary.js'

const RELATIONS = setOf('= ~ != < <= > >= in notin')
const SET_OPERATIONS = setOf('union intersect without')
const QUALIFIERS = setOf('not no never except unless or and if maybe perhaps possibly wrong incorrect than')

/** What may stand before `=` as the answer's name. Each token is followed by a space. */
const LABEL = new RegExp(
  `^(?:${[
    // f(x), f'(2), f^{-1}(x), P(A), a_n(x)
    String.raw`[f-hp-su-wyA-Z] (?:(?:' )+|\^ \{ - 1 \} |_ \w+ )?\( (?:- (?=\d))?[\w.]+ (?:(?:[,|=]|intersect|union|[a-z]{2,}) (?:\w+ )?)*\) `,
    String.raw`[A-Z] \^ (?:\{ - 1 \}|T) |(?:[a-zA-Z] ){1,2}(?:: (?:[a-zA-Z] ){1,2})+`,
    String.raw`frac \{ d \w \} \{ d \w \} |d \w / d \w |\\(?:lim|det) (?:[^=~\s]+ )+`,
    String.raw`(?:m )?(?:angle|triangle) (?:\w )+|overline \{ (?:\w )+\} |(?:[A-Z] ){2,4}|\[ (?:[A-Z] )+\] `,
  ].join('|')})(?=[=~] )`,
)

const words = (name: string): Node => ({ op: 'words', name: SAYINGS.get(name) ?? name, args: [] })

/** A phrase with no formula in it, such as "no solution", or a set with a name. */
function readWords(cursor: Cursor): Node | undefined {
  if (cursor.peek().kind !== 'word') return undefined
  if (NUMBER_SETS.has(cursor.peek().text)) return words(cursor.next().text)
  let name = ''
  const inPhrase = ({ kind, text }: Token): boolean =>
    kind === 'word'
      ? !/^(?:or|and|except)$/.test(text)
      : kind === 'name' || (/^[-'.]$/.test(text) && cursor.peek(1).kind !== 'number')
  while (inPhrase(cursor.peek())) name += cursor.next().text.replace(/\W/, '')
  return name ? words(name.toLowerCase()) : refuse('unreadable')
}

function readRatio(cursor: Cursor): Node {
  const terms = [readWords(cursor) ?? readQuantity(cursor)]
  while (cursor.eat(':')) terms.push(readQuantity(cursor))
  return terms.length === 1 ? terms[0]! : apply('ratio', ...terms)
}

function readSetFormula(cursor: Cursor): Node {
  let node = readRatio(cursor)
  for (;;) {
    const { kind, text } = cursor.peek()
    if (kind === 'sign' && SET_OPERATIONS.has(text)) {
      cursor.next()
      node = apply(text as 'union', node, readRatio(cursor))
    } else if (node.op === 'words' && (cursor.eat('-') || cursor.eatWord('except'))) {
      const excluded = text === '-' ? readRatio(cursor) : readList(cursor)
      node = apply('without', node, excluded)
    } else return node
  }
}

function readLabel(cursor: Cursor): Node | undefined {
  if (!cursor.nears(/^[=~:]$/)) return undefined
  let count = 0
  const inName = ({ kind, text }: Token): boolean =>
    kind === 'word' ? !QUALIFIERS.has(text) : count > 0 && kind === 'name'
  while (inName(cursor.peek(count))) count++
  const worded = count > 0 && /^[=~:]$/.test(cursor.peek(count).text)
  const name = worded ? Array.from({ length: count }, () => cursor.next().text).join('') : cursor.match(LABEL, 30)?.[0]
  if (worded && cursor.sees(':')) cursor.tokens[cursor.at] = implied('=')
  return name ? { op: 'label', name: name.replaceAll(' ', ''), args: [] } : undefined
}

function readStatement(cursor: Cursor): Node {
  const args = [readLabel(cursor) ?? readSetFormula(cursor)]
  const relations: Relation[] = []
  while (RELATIONS.has(cursor.peek().text)) {
    relations.push(cursor.next().text as Relation)
    args.push(readSetFormula(cursor))
  }
  return relations.length === 0 ? args[0]! : { op: 'chain', relations, args }
}

const joined = (op: 'comma' | 'and' | 'or', items: Node[]): Node =>
  items.length === 1 ? items[0]! : apply(op, ...items)

const endsRow = (cursor: Cursor): boolean => cursor.done || cursor.sees('\\\\') || cursor.sees('end')

/** "or" binds loosest. Commas and "and" bind alike, and one "and" speaks for the commas before it. */
function readList(cursor: Cursor): Node {
  const options: Node[] = []
  let items: Node[] = []
  let link: 'comma' | 'and' = 'comma'
  for (;;) {
    if (cursor.peek(-1).kind === 'word') cursor.eat(',')
    items.push(cursor.nested(() => readStatement(cursor)))
    const comma = cursor.eat(',') || cursor.eat(';')
    if (cursor.eatWord('or')) {
      options.push(joined(link, items))
      ;[items, link] = [[], 'comma']
    } else if (cursor.eatWord('and')) link = 'and'
    else if (!cursor.eatWord('for', 'where', 'with') && (!comma || endsRow(cursor))) break
  }
  return joined('or', [...options, joined(link, items)])
}

/** Drops a lead-in such as "the answer is" or "≈", and opens a closing aside: `1/2 (or 0.5)`, `√2 (≈ 1.41)`. */
function trim(source: readonly Token[]): Token[] {
  let start = 0
  const isFiller = ({ kind, text }: Token, next: Token): boolean =>
    kind === 'word'
      ? FILLERS.has(text) && next.text !== '='
      : /^[=~:]$/.test(text) || (/^[aA]$/.test(text) && next.kind === 'word' && !/^(?:or|and)$/.test(next.text))
  while (start + 1 < source.length && isFiller(source[start]!, source[start + 1]!)) start++
  const tokens = source.slice(start)
  const open = tokens.findLastIndex(({ text }) => text === '(')
  const first = tokens[open + 1]
  const last = tokens.at(-1)?.text
  if (open > 0 && first && last === ')') {
    const inside = tokens.slice(open + 1, -1)
    if (/^(?:about|approximately|approx)$/.test(first.text)) inside[0] = implied('~')
    if (inside.some(({ text }) => /^(?:in|!=)$/.test(text))) return [...tokens.slice(0, open), implied(','), ...inside]
    if (first.kind === 'word' ? first.text !== 'base' : /^[=~]$/.test(first.text))
      return [...tokens.slice(0, open), ...inside]
  }
  // The name of a point, as in `P(2, -3)`. `C(n, k)` is a count.
  const isPoint = open === 1 && last === ')' && tokens.some(({ text }) => text === ',')
  if (isPoint && /^[ABD-Z]$/.test(tokens[0]!.text)) return tokens.slice(1)
  // `<1, 2, 3>` is a vector.
  return tokens[0]?.text === '<' && last === '>'
    ? [implied('langle'), ...tokens.slice(1, -1), implied('rangle')]
    : tokens
}

export function parseTokens(tokens: readonly Token[], hints: Hints = NO_HINTS): Node {
  const cursor = new Cursor(trim(tokens), hints, { list: readList, sum: readSum })
  if (cursor.tokens.length === 1 && /^(?:infinite|unbounded)$/.test(cursor.peek().text)) return symbol('infinity')
  let tree = readList(cursor)
  if (cursor.eat('over')) tree = apply('div', tree, readList(cursor))
  else if (cursor.eat('choose')) tree = apply('binomial', tree, readList(cursor))
  return cursor.done ? tree : refuse('unreadable')
}

/** The tree of a whole answer. Throws a `Refusal` unless all of the text fits the grammar. */
export const parse = (text: string, hints: Hints = NO_HINTS): Node => parseTokens(tokenize(text, hints), hints)
