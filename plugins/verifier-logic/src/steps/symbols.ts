// Reads a reply's formulas in the task's own symbols.
import type { Argument } from '../argument/read.js'
import { contains, type Formula, isBare, keyOf, mapSigns, type Sign, signsOf, withEquivalences } from '../formula.js'
import { categoricalOpening } from '../syntax/categorical.js'
import { parseOpening } from '../syntax/parse.js'

const folded = (sign: Sign): string => keyOf(sign).toLowerCase()

export class Symbols {
  private readonly signs: Map<string, Sign>
  private readonly spellings: Map<string, string>
  private readonly applied: Set<string>

  constructor({ premises, conclusion }: Argument) {
    this.signs = signsOf(conclusion ? [...premises, conclusion] : premises)
    const signs = [...this.signs.values()]
    // One letter keeps its case, or the word "a" would be the proposition A.
    this.spellings = new Map(signs.filter(({ name }) => name.length > 1).map((sign) => [folded(sign), sign.name]))
    this.applied = new Set(signs.flatMap(({ name, arity }) => (arity > 0 ? name.toLowerCase() : [])))
  }

  /** The formula that opens `text`, and what follows it. Words that merely fit the grammar are no formula. */
  opening(text: string): { formula: Formula; rest: string } | undefined {
    const sentence = categoricalOpening(text)
    const found = sentence ?? parseOpening(text, { takesArguments: (name) => this.applied.has(name.toLowerCase()) })
    // "True" is an answer, and "P = false" describes an example.
    if (!found || /^(?:not )?(?:true|false)\b/i.test(text) || contains(found.formula, isSetting)) return undefined
    const spelled = mapSigns(found.formula, (part, sign) =>
      this.signs.has(keyOf(sign)) ? part : { ...part, name: this.spellings.get(folded(sign)) ?? part.name },
    )
    const formula = withEquivalences(spelled, this.signs)
    const isWord = ({ name, arity }: Sign): boolean => arity === 0 && !/^\p{L}\d*$/u.test(name)
    const isUnrelated = formula.op === '=' && [...signsOf([formula]).keys()].some((key) => !this.signs.has(key))
    const isProse = this.foreignIn(formula).some((sign) => sentence || isWord(sign))
    return isUnrelated || isProse ? undefined : { formula, rest: found.rest }
  }

  /** Its predicates and functions that the task lacks. */
  foreignIn(formula: Formula): Sign[] {
    const isConstant = ({ arity, isPredicate }: Sign): boolean => arity === 0 && !isPredicate
    return [...signsOf([formula]).values()].filter((sign) => !isConstant(sign) && !this.signs.has(keyOf(sign)))
  }
}

const isSetting = ({ op, args }: Formula): boolean =>
  op === '=' &&
  args.some((side) => side.op === 'true' || side.op === 'false' || (isBare(side) && /^[TF]$/.test(side.name)))
