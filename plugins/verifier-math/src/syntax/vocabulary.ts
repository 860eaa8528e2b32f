// The closed vocabulary: every command, character and word that has a meaning, mapped to one spelling.

export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/))

/** Reads lines of `meaning spelling spelling …`. */
function spellings(table: string): ReadonlyMap<string, string> {
  const rows = table.trim().split('\n')
  return new Map(
    rows.flatMap((row) => {
      const [meaning, ...others] = row.trim().split(' ')
      return others.map((other) => [other, meaning!] as const)
    }),
  )
}

/** Operators and brackets. Any other single character stands for itself. */
export const SIGNS = spellings(String.raw`
  - − – — ‐ ‑ ﹣
  * \cdot \times \ast \cdotp \bullet × · ⋅ ∗ ∙ • ✕
  / \div \slash ÷ ⁄ ∕
  ^ **
  pm \pm ± +- +/-
  mp \mp ∓
  = == \equiv ≡ :=
  ~ \approx \simeq \sim \approxeq ≈ ≃
  != \ne \neq ≠ =/= \not=
  < \lt
  > \gt
  <= \le \leq \leqslant \leqq ≤ ⩽ ≦
  >= \ge \geq \geqslant \geqq ≥ ⩾ ≧
  in \in ∈
  notin \notin ∉ \not\in
  union \cup \bigcup ∪
  intersect \cap ∩
  without \setminus \backslash \smallsetminus ∖ \
  \{ \lbrace
  \} \rbrace
  [ \lbrack
  ] \rbrack
  langle \langle ⟨
  rangle \rangle ⟩
  lfloor \lfloor ⌊
  rfloor \rfloor ⌋
  lceil \lceil ⌈
  rceil \rceil ⌉
  | \vert \lvert \rvert \mid ∣
  : \colon ∶
  ' \prime ′ ’
  " ″ ”
  % \%
  & \&
  ° \circ \degree \textdegree º ˚ ∘
  ... \ldots \dots \cdots …
  frac \frac \dfrac \tfrac \cfrac \sfrac \nicefrac
  binom \binom \dbinom \tbinom
  over \over
  choose \choose
  sqrt \sqrt \surd √
  cbrt ∛
  sum \sum ∑
  prod \prod ∏
  overline \overline \bar
  dot \dot
  ddot \ddot
  hat \hat \widehat
  tilde \tilde \widetilde
  angle \angle \measuredangle ∠
  triangle \triangle △
  mod \pmod \bmod \mod
  dollar \$ \textdollar
  euro \euro €
  sterling \pounds £
  yen \yen ¥
  rupee ₹
`)

export const CURRENCIES = setOf('dollar euro sterling yen rupee')
export const NUMBER_SETS = setOf('reals integers naturals rationals emptyset')

const GREEK_NAMES = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
  sigma sigma tau upsilon phi chi psi omega`.split(/\s+/)

/** Symbols with names of more than one letter. */
export const NAMES: ReadonlyMap<string, string> = new Map([
  ...GREEK_NAMES.flatMap((name, at) => {
    const capital = name[0]!.toUpperCase() + name.slice(1)
    return [
      [`\\${name}`, name],
      [`\\var${name}`, name],
      [String.fromCharCode(0x3b1 + at), name],
      [`\\${capital}`, capital],
      [String.fromCharCode(0x391 + at), capital],
    ] as const
  }),
  ...spellings(String.raw`
    infinity \infty \infin ∞
    phi ϕ
    l \ell ℓ
    hbar \hbar \hslash ħ ℏ
    aleph \aleph ℵ
    nabla \nabla ∇
    i \imath
  `),
])

/** Names and functions as they are typed without a backslash. */
export const PLAIN_NAMES = spellings(`
  pi pi Pi PI
  hbar hbar
  infinity infinity Infinity inf Inf infty oo
  ${['alpha', 'beta', 'gamma', 'delta', 'theta', 'lambda', 'sigma', 'phi', 'omega'].map((n) => `${n} ${n}`).join('\n')}
`)

export const FUNCTIONS: ReadonlyMap<string, string> = new Map([
  ...['sin', 'cos', 'tan', 'cot', 'sec', 'csc', 'sinh', 'cosh', 'tanh'].flatMap((name) => [
    [name, name] as const,
    [`arc${name}`, `a${name}`] as const,
  ]),
  ...'coth sech csch ln log exp abs floor ceil max min gcd lcm binomial factorial cis sqrt cbrt'
    .split(' ')
    .map((name) => [name, name] as const),
  ...spellings(`
    csc cosec
    lg lg
    ceil ceiling
    abs Abs
    sqrt Sqrt
  `),
])

/** Commands that stand for words. */
export const PHRASES = spellings(String.raw`
  or \lor \vee ∨
  and \land \wedge ∧
  emptyset \emptyset \varnothing \empty ∅ Ø
  reals \R \Reals ℝ
  integers \Z ℤ
  naturals \N ℕ
  rationals \Q ℚ
  cents \cent \textcent ¢
`)

/** Commands whose argument is prose. */
export const TEXT_COMMANDS = setOf(
  'text textbf textit textrm textsf texttt textnormal textup emph mbox hbox mathrm operatorname',
)

/** Commands that change only how their argument looks. */
export const STYLE_COMMANDS = setOf(
  'mathbf mathit mathsf mathtt mathnormal mathcal mathscr boldsymbol bm pmb boxed fbox framebox underline vec overrightarrow',
)

export const INVISIBLE_COMMANDS = setOf(`left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr
  displaystyle textstyle scriptstyle limits nolimits rm bf it large Large LARGE huge small normalsize
  quad qquad space enspace thinspace nonumber allowbreak therefore`)

/** Words that change the claim, so that they are neither a unit nor a product of variables. */
export const LOADED_WORDS = setOf(`or and to if for when where otherwise else but not no nor never is are was be isn
  maybe perhaps probably possibly either unless except than least most more less fewer over under above below between
  wrong incorrect false plus minus times divided negative squared cubed factorial root power half halves twice double
  triple third thirds fourth fourths fifth fifths sixth sixths seventh sevenths eighth eighths ninth ninths tenth tenths
  hundredth hundredths thousandth thousandths tens hundreds thousands millions billions lakh crore bn mil grand repeating
  recurring base mod modulo higher lower greater larger smaller onwards`)

/** Words that may lead up to an answer and add nothing. */
export const FILLERS = setOf('the a an final correct answer is about approximately approx exactly only')

/** Whole answers in words, by what they mean. */
export const SAYINGS = spellings(`
  emptyset nosolution nosolutions norealsolution norealsolutions norealroots noroots none empty
  emptyset therearenosolutions thereisnosolution therearenorealsolutions nosolutionexists
  reals allreals allrealnumbers realnumbers anyrealnumber everyrealnumber allrealx allrealnumbersx allrealvalues
  reals setofallrealnumbers allrealvaluesofx
  integers allintegers
  infinitelymany infinitelymanysolutions
  dne doesnotexist doesntexist limitdoesnotexist
  diverges divergent
  converges convergent
`)
