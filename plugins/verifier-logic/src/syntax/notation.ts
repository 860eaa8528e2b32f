// The ways to write each operator.
import type { Operator } from '../formula.js'

const COMMANDS = new Map(
  Object.entries({
    '∀': 'forall',
    '∃': 'exists',
    '∄': 'nexists',
    '¬': 'neg lnot sim',
    '∧': 'land wedge',
    '∨': 'lor vee',
    '⊕': 'oplus veebar',
    '→': 'to rightarrow Rightarrow longrightarrow Longrightarrow implies supset',
    '←': 'leftarrow Leftarrow impliedby',
    '↔': 'leftrightarrow Leftrightarrow longleftrightarrow Longleftrightarrow iff equiv',
    '⊤': 'top',
    '⊥': 'bot perp',
    '≠': 'ne neq',
    '≤': 'le leq',
    '≥': 'ge geq',
    '*': 'cdot times',
    '∴': 'therefore',
    '⊢': 'vdash',
    ' ': 'left right big Big bigl bigr quad qquad',
  }).flatMap(([symbol, names]) => names.split(' ').map((name) => [name, symbol])),
)

/** Without LaTeX or invisible characters. `\/` and `/\` are operators, and stay. */
export function plain(text: string): string {
  let bare = text.normalize('NFC').replace(/[\u200b-\u200d\ufeff]/g, '')
  for (let round = 0; round < 2; round++) {
    bare = bare.replace(/\\(?:text|math|operatorname|boxed)[a-z]{0,4}\{([^{}]{0,2000})\}/g, '$1')
  }
  return bare
    .replace(/(?<!\/)\\([a-zA-Z]+)/g, (whole, name: string) => COMMANDS.get(name) ?? whole)
    .replace(/(?<!\/)\\[()[\],;:! ]|\$(?!\d)/g, ' ')
    .replace(/(?<!\/)\\([_&{}])/g, '$1')
    .replace(/_\{(\w{1,20})\}/g, '_$1')
    .replace(/[（），]/g, (wide) => wide.normalize('NFKC'))
}

const END = String.raw`(?![\p{L}\p{N}_])`

/** Symbols, or whole words in any case. */
export const spelled = (symbols: string, words = ''): RegExp =>
  new RegExp([symbols, words && `(?:${words})${END}`].filter(Boolean).join('|'), 'iuy')

export interface Infix {
  pattern: RegExp
  op: Operator
  /** The higher binds the tighter. */
  level: number
  swapped?: boolean
  negated?: boolean
}

export const LEVELS = { iff: 1, implies: 2, xor: 3, or: 4, and: 5, relation: 6, sum: 7, product: 8 }

/** A longer symbol comes before its own beginning. */
export const LOGICAL: Infix[] = [
  { pattern: spelled('[↔⇔⟷⟺≡]|<[-=]{1,2}>', 'iff|if and only if'), op: 'iff', level: LEVELS.iff },
  { pattern: spelled('[→⇒⟶⟹⊃]|[-=–—−]{1,2}>|>>', 'implies'), op: 'implies', level: LEVELS.implies },
  { pattern: spelled(String.raw`[←⇐⟵]|<--?(?!\d)`), op: 'implies', level: LEVELS.implies, swapped: true },
  { pattern: spelled(String.raw`[⊕⊻⨁]|\(\+\)|<~>`, 'xor'), op: 'xor', level: LEVELS.xor },
  { pattern: spelled(String.raw`[∨⋁]|\|\|?|\\/`, 'or|v'), op: 'or', level: LEVELS.or },
  { pattern: spelled(String.raw`[∧⋀^·]|&&?|/\\`, 'and'), op: 'and', level: LEVELS.and },
  { pattern: spelled('≠|[!~/]=|<>'), op: '=', level: LEVELS.relation, negated: true },
  { pattern: spelled('==?'), op: '=', level: LEVELS.relation },
]

export const ARITHMETIC: Infix[] = [
  { pattern: spelled('≤|<='), op: '≤', level: LEVELS.relation },
  { pattern: spelled('≥|>='), op: '≤', level: LEVELS.relation, swapped: true },
  { pattern: spelled('<'), op: '<', level: LEVELS.relation },
  { pattern: spelled('>'), op: '<', level: LEVELS.relation, swapped: true },
  { pattern: spelled(String.raw`\+`), op: '+', level: LEVELS.sum },
  { pattern: spelled('[-−]'), op: '-', level: LEVELS.sum },
  { pattern: spelled('[*×]'), op: '*', level: LEVELS.product },
]

export const NOT = spelled('[¬~∼!￢]', 'not')
export const MINUS = spelled('[-−]')
export const TRUE = spelled('⊤', String.raw`true(?!\()`)
export const FALSE = spelled('⊥', String.raw`false(?!\()`)
export const IF = spelled('', 'if')
export const THEN = spelled(String.raw`,?\s*then${END}|,`)
/** As in `Implies(P, Q)`. */
export const PREFIX = /(and|or|xor|implies|iff)\s*\(/iy
export const QUANTIFIER = /∃!|[∀∃∄]|(?:for ?all|all|(?:there )?exists?|some)(?=\s+[\p{L}_])/iuy
/** The first form is the `x` of `∀xP(x)`. */
export const VARIABLE = /\p{Ll}\d*(?=\p{Lu})|[\p{L}_][\p{L}\p{N}_']*/uy

export const PLAIN_NAME = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_'’′]*/uy
/** `Non-rare`, `U.S.Citizen` and `C++Program` are each one name. */
export const NAME = /[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_'’′]|[-–/](?=[\p{L}\p{N}])|[.+#%]{1,2}(?=[\p{L}\p{N}+]*\())*/uy
/** Between a predicate's brackets, nearly anything is a name: `mr.smith`, `a+`, `dc universe`. */
export const ARGUMENT = /(?:(?![-=]+>|<-|\s[&^]|\/\\)[^()[\],;|\\=<>~¬∧∨⊕→↔⟷⇒⇔∀∃≠≤≥\n])+/uy
