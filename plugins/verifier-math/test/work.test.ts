// Verdicts that depend on the question. The cases are model-written and model-labelled.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { verifyMath } from '../src/index.js'

/** question ‖ reference ‖ right answers ‖ wrong answers */
const CASES = String.raw`
What is 17 * 23? ‖ 391 ‖ 391.0 ¦ 17 * 23 = 391 ¦ 3.91 \times 10^2 ‖ 17 * 23 ¦ 23(17) ¦ 340 + 51 ¦ 782/2 ¦ 17*23 \approx 400 ¦ 17*23 = 17*23 ¦ 400 \approx 17*23
Compute $10^{3}$. ‖ 1000 ‖ 1,000 ‖ 10^3 ¦ 1e3 + 0
What is 10 divided by 4? ‖ 2.5 ‖ 5/2 ¦ 2\frac12 ‖ 10/4 ¦ 10 \div 4 ¦ 20/8
What is 1/2 + 1/4? ‖ \frac34 ‖ 0.75 ¦ 3/4 ‖ 1/2 + 1/4 ¦ 2/4 + 1/4
Simplify 6/8 ‖ \frac{3}{4} ‖ 3/4 ¦ 0.75 ‖ \frac{6}{8} ¦ 12/16
Of 8 marbles, 6 are red. What is the chance of a red one? ‖ \frac34 ‖ 6/8 ¦ 0.75 ¦ 75\% ‖ 1 - 2/8
Of 8 marbles, 6 are red. Give the chance in lowest terms. ‖ \frac34 ‖ 3/4 ‖ 6/8
A coin lands heads with probability 0.5. What is the probability of tails? ‖ \frac12 ‖ 0.5 ‖ 1 - 0.5
Find the diagonal of a square of side 2. ‖ 2\sqrt2 ‖ \sqrt8 ¦ \frac{4}{\sqrt2} ‖ \sqrt{2^2+2^2} ¦ \sqrt{4+4}
What is $\sqrt{8}$? ‖ 2\sqrt2 ‖ \sqrt2 \cdot 2 ‖ \sqrt8 ¦ 8^{1/2}
Rationalize $\frac{1}{\sqrt2 - 1}$. ‖ 1+\sqrt2 ‖ \sqrt2 + 1 ‖ \frac{1}{\sqrt2 - 1} ¦ \frac{2}{2\sqrt2-2}
Expand (x+1)^2 ‖ x^2+2x+1 ‖ 1 + 2x + x^2 ¦ (x+1)^2 = x^2+2x+1 ‖ (x+1)^2 ¦ (1+x)(x+1) ¦ x(x+2)+1 ¦ x^2+x+x+1 ¦ (x+1)^2 + 0 ¦ (x+1)^2 = (x+1)^2
Multipliziere $(2a - b)(a + b)$ aus. ‖ 2a^2+ab-b^2 ‖ ab + 2a^2 - b^2 ‖ (a+b)(2a-b) ¦ 2a(a+b) - b(a+b)
Factor x^2-1 ‖ (x-1)(x+1) ‖ (x+1)(x-1) ¦ -(1-x)(1+x) ‖ x^2-1 ¦ -1+x^2 ¦ 1(x^2-1) ¦ \frac12(2x^2-2)
Factor $2x^2 + 4x + 2$ completely. ‖ 2(x+1)^2 ‖ 2(x+1)(x+1) ‖ 2(x^2+2x+1) ¦ (2x+2)(x+1)
Complete the square: x^2 + 6x + 5 ‖ (x+3)^2-4 ‖ -4 + (3+x)^2 ‖ x^2+6x+5 ¦ x(x+6)+5 ¦ (x+1)(x+5)
Simplify $2(x+3)+3x+4$. ‖ 5x+10 ‖ 5(x+2) ¦ 10+5x ‖ 2(x+3)+3x+4 ¦ 2(x+5)+3x
Simplify $\frac{x^2-1}{x-1}$ ‖ x+1 ‖ 1+x ‖ \frac{x^2-1}{x-1} ¦ \frac{(x-1)(x+1)}{x-1}
Simplify $2\sin x\cos x$. ‖ \sin 2x ‖ \sin(2x) ‖ 2\cos x\sin x
Differentiate $x e^x$. ‖ e^x + xe^x ‖ (x+1)e^x ‖ x e^x
A rectangle has sides x+1 and x+2. Find its area. ‖ x^2+3x+2 ‖ (x+1)(x+2) ‖ x^2+x+2x+2
Solve 2x+3=7 ‖ x=2 ‖ 2 ¦ 2 = x ¦ x = 4/2 = 2 ‖ 2x+3=7 ¦ 7 = 3 + 2x ¦ 2x = 4 ¦ x = (7-3)/2 ¦ x - 2 = 0
Twice a number, plus three, is seven. Find it. ‖ x=2 ‖ 2 ‖ 2x+3=7
Solve 2x+3>7 ‖ x>2 ‖ (2, \infty) ¦ 2 < x ‖ 2x+3>7 ¦ 2x > 4 ¦ \{x \mid 2x+3>7\}
Solve $2x + y = 3$ for $y$. ‖ y = 3-2x ‖ -2x+3 ¦ y = -2x + 3 ‖ 2x+y=3 ¦ y + 2x - 3 = 0 ¦ x = (3-y)/2
Find the line through (0, 3) with slope 2. ‖ y = 2x+3 ‖ 2x - y + 3 = 0 ¦ y - 3 = 2x ‖ y = 2x
Write y = 2x + 3 in standard form. ‖ 2x - y = -3 ‖ -2x + y = 3 ‖ y = 2x + 3 ¦ y = 3 + 2x
Find the directrix of $y^2 = 4x$. ‖ x = -1 ‖ x + 1 = 0 ‖ x = 1
Convert 2 m to cm ‖ 200 \text{ cm} ‖ 200 ¦ 200 centimetres ‖ 2 m ¦ 2000 mm
How many minutes are in 2 hours? ‖ 120 \text{ minutes} ‖ 120 ‖ 2 hours
Rods of 150 cm and 50 cm are joined. How long are they? ‖ 200 \text{ cm} ‖ 2 m ‖ 200 m
Write 0.28 as percent ‖ 28\% ‖ 28 ¦ 28.0 percent ‖ 0.28 ¦ 7/25
Write 28% as a decimal. ‖ 0.28 ‖ .280 ‖ 28\% ¦ 0.28\%
Express $\frac{3}{8}$ as a decimal. ‖ 0.375 ‖ .375 ‖ 3/8 ¦ 37.5\%
Write 7/2 as a mixed number. ‖ 3\frac12 ‖ 3 1/2 ‖ 7/2 ¦ 3.5
Write 1500 in scientific notation. ‖ 1.5 \times 10^3 ‖ 1.5e3 ‖ 1500
Convert 60 deg to rad ‖ \frac{\pi}{3} ‖ \pi/3 ‖ 60^\circ ¦ 60 degrees
Convert $\frac{\pi}{3}$ to degrees. ‖ 60^\circ ‖ 60 ‖ \frac{\pi}{3}
Find the prime factorisation of 72. ‖ 2^3 \cdot 3^2 ‖ 3^2 \times 2^3 ¦ 2*2*2*3*3 ‖ 72 ¦ 8 \times 9
Write $4^{50}$ as a power of 2. ‖ 2^{100} ‖ 2^100 ‖ 4^{50}
How many hands of five cards are there? ‖ \binom{52}{5} ‖ 2598960 ¦ \frac{52!}{5!47!} ‖ 52^5
The chance is m/n in lowest terms. Find m+n. ‖ 20 ‖ m+n=20 ¦ n + m = 20 ‖ m+n=21 ¦ 2m+n=20 ¦ m+n=3+17
Find $m+n$. ‖ m+n=20 ‖ 20 ¦ n+m=20 ‖ 21 ¦ m-n=20
Find $x^2+y^2$. ‖ 25 ‖ x^2+y^2=25 ‖ x+y=25
Find x. ‖ 9 ‖ x = 9 ‖ 2x+y=9 ¦ x+y=9
Find $a$. ‖ 9 ‖ a = 9 ‖ a+b=9
How long is the chord? ‖ |AB|=1 ‖ 1 ¦ AB = 1 ‖ 2
How long is the chord? ‖ 1 ‖ |AB|=1 ‖ |AB|=2
Find the ratio of the volumes. ‖ V_1:V_2=11:21 ‖ 11:21 ¦ \frac{11}{21} ‖ 21:11 ¦ V_2:V_1=11:21
Find the ratio of the volumes. ‖ 11:21 ‖ V_{1}: V_{2}=11: 21 ‖ V_1:V_2=21:11
X is a fair die. Find E[X]. ‖ \frac72 ‖ E[X]=3.5 ‖ E[X]=3
Sort 3, 1, 2 from least to greatest. ‖ 1, 2, 3 ‖ 1,2,3 ‖ 3, 1, 2
Find all pairs. ‖ [(1,2),(3,4)] ‖ [(3,4),(1,2)] ¦ (3,4)or(1,2) ‖ [(2,1),(4,3)]
Find the line. ‖ x+y=20 ‖ y=20-x ‖ 20
`

test.each(
  CASES.trim()
    .split('\n')
    .map((line) => line.split(' ‖ ')),
)('%s', (prompt, reference, right, wrong) => {
  const failing = (answers: string, verdict: string) =>
    answers.split(' ¦ ').flatMap((answer) => {
      const got = verifyMath(answer, { prompt, reference })
      return got.verdict === verdict ? [] : `${answer}: ${got.reason}`
    })
  expect([...failing(right, 'accepted'), ...failing(wrong, 'rejected')]).toEqual([])
})

test('no calculation passes for its result, in any order or wording', () => {
  const operands = fc.tuple(fc.integer({ min: 2, max: 999 }), fc.integer({ min: 2, max: 999 }))
  fc.assert(
    fc.property(
      operands,
      fc.constantFrom('What is #?', 'Compute $#$.', '# = ?', 'A word problem.'),
      ([a, b], frame) => {
        const sums = {
          [`${a} + ${b}`]: a + b,
          [`${a} - ${b}`]: a - b,
          [`${a} \\times ${b}`]: a * b,
          [`${a * b} / ${b}`]: a,
        }
        for (const [sum, value] of Object.entries(sums)) {
          const task = { prompt: frame.replace('#', sum), reference: String(value) }
          expect(verifyMath(`${sum} = ${value}`, task).verdict).toBe('accepted')
          for (const echo of [sum, `(${sum})`, `x = ${sum}`, `1(${sum})`])
            expect(verifyMath(echo, task).verdict).toBe('rejected')
        }
      },
    ),
    { seed: 3, numRuns: 40 },
  )
})

test('expanding and factoring each accept only their own form', () => {
  const roots = fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { minLength: 2, maxLength: 2 })
  fc.assert(
    fc.property(roots, ([a, b]) => {
      const [product, swapped] = [`(x+${a})(x+${b})`, `(${b}+x)(${a}+x)`]
      const [sum, reversed] = [`x^2+${a + b}x+${a * b}`, `${a * b}+${a + b}x+x^2`]
      const verdicts = (prompt: string, reference: string) =>
        [swapped, reversed].map((answer) => verifyMath(answer, { prompt, reference }).verdict)
      expect(verdicts(`Rewrite ${sum}.`, product)).toEqual(['accepted', 'rejected'])
      expect(verdicts(`Rewrite ${product}.`, sum)).toEqual(['rejected', 'accepted'])
      expect(verdicts('Find the area.', sum)).toEqual(['accepted', 'accepted'])
    }),
    { seed: 3, numRuns: 30 },
  )
})

test.for(['NaN', 'n/a', 'null', '#N/A', '#DIV/0!'])(
  'a reference of %s is missing, so its row is unscorable',
  (reference) => {
    expect(verifyMath('4', reference)).toMatchObject({ verdict: 'unscorable', reason: 'bad-reference' })
  },
)
