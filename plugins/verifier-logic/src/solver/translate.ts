// Builds Z3's terms. Symbols reach it as numbers, so no name from a row or a reply is ever read as solver input.
import type { Z3_ast, Z3_context, Z3_func_decl, Z3_sort } from 'z3-solver'
import { type Formula, isConnective, keyOf, type Sign } from '../formula.js'
import type { Z3 } from './z3.js'

type Scope = ReadonlyMap<string, Z3_ast>

export class Translator {
  /** What terms stand for: any objects, or a puzzle's integers. */
  readonly objects: Z3_sort
  private readonly declarations = new Map<string, Z3_func_decl>()
  private readonly built = new Map<Formula, Z3_ast>()
  private symbols = 0

  constructor(
    readonly z3: Z3,
    readonly context: Z3_context,
    private readonly arithmetic: boolean,
  ) {
    this.objects = arithmetic
      ? z3.mk_int_sort(context)
      : z3.mk_uninterpreted_sort(context, z3.mk_string_symbol(context, 'U'))
  }

  statement(formula: Formula): Z3_ast {
    if (!this.built.has(formula)) this.built.set(formula, this.build(formula, true, new Map()))
    return this.built.get(formula)!
  }

  apply(sign: Sign, args: Z3_ast[]): Z3_ast {
    const { z3, context, objects, declarations } = this
    const key = keyOf(sign)
    if (!declarations.has(key)) {
      const range = sign.isPredicate ? z3.mk_bool_sort(context) : objects
      const domain = args.map(() => objects)
      declarations.set(key, z3.mk_func_decl(context, z3.mk_int_symbol(context, this.symbols++), domain, range))
    }
    return z3.mk_app(context, declarations.get(key)!, args)
  }

  fresh(): Z3_ast {
    return this.z3.mk_const(this.context, this.z3.mk_int_symbol(this.context, this.symbols++), this.objects)
  }

  private build(formula: Formula, isPredicate: boolean, scope: Scope): Z3_ast {
    const { z3, context: c } = this
    const { op, name } = formula
    if (op === 'forall' || op === 'exists') {
      const variable = this.fresh()
      const body = this.build(formula.args[0]!, true, new Map(scope).set(name, variable))
      return (op === 'forall' ? z3.mk_forall_const : z3.mk_exists_const)(c, 0, [z3.to_app(c, variable)], [], body)
    }
    const holdsStatements = isConnective(formula) || (this.arithmetic && name === 'count')
    const args = formula.args.map((arg) => this.build(arg, holdsStatements, scope))
    const [left, right] = args as [Z3_ast, Z3_ast]
    const number = (digits: string): Z3_ast => z3.mk_numeral(c, digits, this.objects)
    const symbol = (): Z3_ast => {
      if (!this.arithmetic || args.length === 0) {
        const variable = isPredicate || args.length > 0 ? undefined : scope.get(name)
        return variable ?? this.apply({ name, arity: args.length, isPredicate }, args)
      }
      if (name === 'distinct') return z3.mk_distinct(c, args)
      if (name === 'abs') return z3.mk_ite(c, z3.mk_lt(c, left, number('0')), z3.mk_unary_minus(c, left), left)
      return z3.mk_add(
        c,
        args.map((arg) => z3.mk_ite(c, arg, number('1'), number('0'))),
      )
    }
    const rules: Record<typeof op, () => Z3_ast> = {
      name: symbol,
      number: () => number(name),
      true: () => z3.mk_true(c),
      false: () => z3.mk_false(c),
      not: () => z3.mk_not(c, left),
      and: () => z3.mk_and(c, args),
      or: () => z3.mk_or(c, args),
      xor: () => z3.mk_xor(c, left, right),
      implies: () => z3.mk_implies(c, left, right),
      iff: () => z3.mk_eq(c, left, right),
      '=': () => z3.mk_eq(c, left, right),
      '<': () => z3.mk_lt(c, left, right),
      '≤': () => z3.mk_le(c, left, right),
      '+': () => z3.mk_add(c, args),
      '-': () => z3.mk_sub(c, args),
      '*': () => z3.mk_mul(c, args),
    }
    return rules[op]()
  }
}
