// What counts in an exact match. The cases are model-written and model-labelled.
import { verifyText } from '@rlvr/plugin-verifier-text'
import fc from 'fast-check'
import { expect, test } from 'vitest'

/** reference ‖ right answers ‖ wrong answers ‖ question */
const CASES = `
] > ‖ ]> ¦ "] >" ‖ ) > ¦ > ¦ ] ] >
a != b ‖ a!=b ¦ a != b. ‖ a = b ¦ a == b ¦ b != a
!a && b ‖ ! a&&b ‖ a && b ¦ !a || b ¦ !(a && b)
a * b ‖ a*b ‖ a / b ¦ a - b ¦ a b ¦ a ** b ¦ b
n! ‖ n!. ‖ n
f'(x) ‖ f’(x) ‖ f(x) ¦ f''(x)
x^2 ‖ x² ‖ x2
__init__ ‖ __init__. ‖ init
(3, 2) ‖ (3,2) ¦ ( 3, 2 ) ‖ 3, 2 ¦ [3, 2] ¦ (2, 3) ¦ (3.2)
(1,) ‖ ( 1, ) ‖ (1) ¦ 1
2, 3, 5 ‖ 2,3,5 ¦ 2 3 5 ‖ 235 ¦ 2, 5, 3
100, 200 ‖ 100,200 ‖ 100200
{'a': 1} ‖ {"a":1} ‖ {'a': 2} ¦ ['a', 1]
.- -... ‖ .- -... ‖ -. -... ¦ - -
Jane Austen ‖ (Jane Austen) ¦ *Jane Austen* ¦ Jane Austen! ¦ “Jane Austen” ‖ Jane
St. John's, Newfoundland ‖ St Johns Newfoundland ‖ St John
COVID-19 ‖ covid 19 ‖ covid 91
Tom & Jerry ‖ Tom and Jerry ‖ Tom
A positive ‖ a positive ¦ A Positive. ‖ positive ¦ A negative
minor ‖ Minor ‖ A minor
A dog ‖ dog ¦ the dog ‖ A
a or b ‖ A or B ‖ or b
1.5 ‖ 1.50 ¦ 1.500 ‖ 15 ¦ 1.05 ¦ 150
0.5 kg ‖ .50 kg ‖ 5 kg
100 ‖ 100.0 ‖ 1 ¦ 10
007 ‖ 007. ‖ 7
3.10 ‖ 3.10 ‖ 3.1 ‖ Which version of Python added match?
["a", "b"] ‖ ["a","b"] ‖ a ¦ ["b", "a"] ‖ What does sorted("ba") return?
["Mumbai", "Bombay"] ‖ Bombay ‖ Pune ‖ Which city is it?
The maximum daily dose of this drug for a healthy adult patient is 40 mg by mouth ‖ maximum daily dose of this drug, for a healthy adult patient, is 40mg by mouth. ‖ The minimum daily dose of this drug for a healthy adult patient is 40 mg by mouth
`

test.each(
  CASES.trim()
    .split('\n')
    .map((line) => line.split(' ‖ ')),
)('%s', (reference, right, wrong, prompt = '') => {
  const failing = (answers: string, verdict: string) =>
    answers.split(' ¦ ').filter((answer) => verifyText(answer, { reference, prompt }).verdict !== verdict)
  expect([...failing(right, 'accepted'), ...failing(wrong, 'rejected')]).toEqual([])
})

const accepts = (answer: string, reference: string) => verifyText(answer, reference).verdict === 'accepted'
const settings = { seed: 5, numRuns: 200 }

const WORDS = ['dose', 'is', 'safe', 'café', 'with', 'food', 'Paris', 'daily', '40', '2.5', '1,250', '-7']
const sentence = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 20 })
const rewritings: ((text: string) => string)[] = [
  (text) => text.toUpperCase(),
  (text) => `**${text}**`,
  (text) => ` "${text}." `,
  (text) => `\\text{${text}}`,
  (text) => text.replaceAll(' ', '  ').normalize('NFD'),
  (text) => text.replace('2.5', '2.50').replace('1,250', '1250'),
]

test('prose matches itself however it is written, and not with another digit, sign or negation', () => {
  fc.assert(
    fc.property(sentence, fc.constantFrom(...rewritings), fc.nat(), (words, rewrite, place) => {
      const reference = words.join(' ')
      expect(accepts(rewrite(reference), reference)).toBe(true)
      const changed = [
        words.toSpliced(place % words.length, 0, 'not').join(' '),
        reference.replace(/\d/, (digit) => String((Number(digit) + 1) % 10)),
        reference.replace('-7', '7'),
        reference.replace('40', '-40'),
      ]
      expect(changed.filter((text) => text !== reference && accepts(rewrite(text), reference))).toEqual([])
    }),
    settings,
  )
})

test('code matches itself with any spacing, and not with a mark changed or missing', () => {
  const MARKS = [...'()[]{}<>=+*/%|^~', '!=']
  const pieces = fc.array(fc.tuple(fc.constantFrom('x', 'y', '3', 'n'), fc.constantFrom(...MARKS)), {
    minLength: 1,
    maxLength: 6,
  })
  fc.assert(
    fc.property(pieces, fc.nat(), fc.constantFrom('', ...MARKS), (pairs, place, other) => {
      const at = place % pairs.length
      const reference = pairs.flat().join(' ')
      expect(accepts(pairs.flat().join(''), reference)).toBe(true)
      const changed = pairs.with(at, [pairs[at][0], other]).flat().join(' ')
      expect(accepts(changed, reference)).toBe(other === pairs[at][1])
    }),
    settings,
  )
})
