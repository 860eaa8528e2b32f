import { expect, test } from 'vitest'
import { show } from '../src/formula.js'
import { analyzeArgument } from '../src/index.js'
import { parse } from '../src/syntax/parse.js'

test.each([
  ['~P & Q | R -> S <-> T', '(((¬P ∧ Q) ∨ R) → S) ↔ T'],
  ['!p && q || r => s <=> t', '(((¬p ∧ q) ∨ r) → s) ↔ t'],
  ['not a and b or c implies d iff e', '(((¬a ∧ b) ∨ c) → d) ↔ e'],
  ['P /\\ Q \\/ -R', '(P ∧ Q) ∨ ¬R'],
  ['P->Q->R', 'P → (Q → R)'],
  ['P <- Q', 'Q → P'],
  ['P xor Q v R', 'P ⊕ (Q ∨ R)'],
  ['If rain, then wet.', 'rain → wet'],
  ['Implies(And(P, Q), Not(R))', '(P ∧ Q) → ¬R'],
  [String.raw`$\forall x\, (\text{Man}(x) \rightarrow \neg God(x))$`, '∀x (Man(x) → ¬God(x))'],
  ['forall x. P(x) -> Q(x)', '∀x (P(x) → Q(x))'],
  ['all x exists y R(x, f(y))', '∀x ∃y R(x, f(y))'],
  ['∀x,y (R(x,y) → x != y)', '∀x ∀y (R(x, y) → ¬(x = y))'],
  ['∀xP(x) → Q(a)', '∀x P(x) → Q(a)'],
  ['∀x P(x) → Q(x)', '∀x (P(x) → Q(x))'],
  ['∃x P(x) ∧ ∃x Q(x)', '∃x P(x) ∧ ∃x Q(x)'],
  ['∃x ∃x P(x)', '∃x ∃x P(x)'],
  ['Non-rare(mr.smith) ∧ Größe(Świątek)', 'Non-rare(mr.smith) ∧ Größe(Świątek)'],
  ['order ∧ notes ∧ android', 'order ∧ notes ∧ android'],
])('%s reads as %s', (text, shown) => {
  expect(show(parse(text))).toBe(shown)
})

test.each([
  ['P ->', /needs a formula at its end/],
  ['(P & Q', /closing bracket/],
  ['P & Q)', /connective/],
  ['P Q', /connective/],
  ['x + 1 > 2', /only puzzles have arithmetic/],
  ['∀x (Fx → Gx)', /no predicate's argument/],
  ['Some dogs bark', /no predicate's argument/],
  ['∃p p', /no predicate's argument/],
  ['All cats are not dogs', /cannot be read/],
  ['(assert false)', /cannot be read/],
  [`${'('.repeat(5000)}P${')'.repeat(5000)}`, /deeper than 200/],
  [`${'¬'.repeat(5000)}P`, /deeper than 200/],
  [`P${' ⊕ P'.repeat(3000)}`, /deeper than 200/],
  [`P${' ∧ P'.repeat(6000)}`, /longer than 20000/],
])('bad formula %# is refused, and its place is named', async (text, problem) => {
  const analysis = analyzeArgument(['Q', text], 'Q')
  await expect(analysis).rejects.toThrow(problem)
  await expect(analysis).rejects.toThrow(/^Premise 2/)
})

test.each([
  [['P', 'P == Q', 'Q = R'], 'R', 'True'],
  [['P = true', 'P != Q'], 'Q', 'False'],
  [['a = b', 'P(a)'], 'P(b)', 'True'],
  [['P(a)', 'P(b)'], 'a ≠ b', 'Uncertain'],
  [['∃!x P(x)', 'P(a)', 'P(b)'], 'a = b', 'True'],
  [['∀x P(x)'], '∃x P(x)', 'True'],
  [['All cats are pets', 'No pets are wild.'], 'Some cats are wild', 'False'],
  [['All cats are pets'], 'Some cats are pets', 'Uncertain'],
  [['constructor ∧ __proto__'], 'toString', 'Uncertain'],
  [['distinct(a, a)', 'count(a)'], 'abs(a)', 'Uncertain'],
  [[], 'P ∨ ¬P', 'True'],
  // Z3's default search never ends on these.
  [['∀z ∃y (F(z) ∧ F(y))'], 'F(b)', 'True'],
  [['∀z (¬G(b) ∧ (F(z) ⊕ R(b, b)))'], '∃x (R(x, a) ⊕ F(x)) ∨ G(b)', 'Uncertain'],
])('from %j, %s is %s', async (premises, conclusion, label) => {
  expect((await analyzeArgument(premises, conclusion)).label).toBe(label)
})
