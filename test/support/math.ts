import { readFileSync } from 'node:fs'
import { createRandom } from '@rlvr/core'
import { extractAnswer } from '@rlvr/plugin-extract'
import { type MathTask, verifyMath } from '@rlvr/plugin-verifier-math'

export const readRows = (file: string | URL) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** What `rlvr verify math` does with a row. */
export function grade(reply: string, against: string | MathTask): string {
  const { answer } = extractAnswer(reply, { lenient: true })
  return answer === null
    ? 'rejected'
    : verifyMath(answer, { ...(typeof against === 'string' ? { reference: against } : against), reply }).verdict
}

const PIECES =
  String.raw`0 1 2 7 10 999 0.5 1,000 99999999999999999999 1e9 x y n e i k C A \pi \infty + - * / ^ ! _ = < \le \ne
  \approx \pm , ; : . ... ( ) [ ] { } \{ \} | ' % ° $ \$ & \\ \frac \sqrt \sqrt[3] \sin \arccos \tanh \ln \log \max \gcd \binom
  \overline \lfloor \rfloor \langle \rangle \cup \cap \setminus \in \mid \mathbb{R} \mathbb{Z} \sum_{k=1}^ \prod_{k=1}^ \over \pmod
  \text{ \boxed{ \begin{pmatrix} \begin{cases} \end{cases} \left \right or and if for cm per half two million base otherwise ² ½ √`.split(
    /\s+/,
  )

const CHECKS: MathTask[] = [
  { fields: { check: 'derivative', expression: 'x^2' } },
  { fields: { check: 'antiderivative', expression: '0' } },
  { fields: { check: 'solve', equation: 'x^2 = 1' } },
  { fields: { check: 'factor', expression: 'x^2 - 1' } },
  { fields: { check: 'simplify', expression: 'x + x' } },
  { fields: { numbers: [1, 2, 7], target: 10 } },
]

/** Seeded answers and tasks: random tokens, well-formed formulas, and `samples` with pieces put in or cut out. */
export function* fuzzInputs(count: number, samples: string[]): Generator<[answer: string, task: MathTask]> {
  const random = createRandom('math fuzz')
  const soup = (most: number) =>
    Array.from({ length: random.int(1, most) }, () => random.pick(PIECES)).join(random.pick([' ', '']))
  const formula = (depth: number): string => {
    if (depth === 0) return random.pick(PIECES.slice(0, 20))
    const shape = random.pick(
      String.raw`#+# #-# (#)(#) \frac{#}{#} (#)^{#} \sqrt{#} (#)! \sin(#) \ln(#) |#| \arcsin(#) \binom{#}{#} \lfloor(#)\rfloor \sum_{k=1}^{#}(#) #<# #=# (#,#) #,# #\pm(#)`.split(
        ' ',
      ),
    )
    return shape.replace(/#/g, () => formula(random.int(0, depth - 1)))
  }
  const mutate = (text: string): string => {
    const at = random.int(0, text.length)
    return text.slice(0, at) + random.pick(['', soup(2)]) + text.slice(at + random.int(0, 3))
  }
  const draw = (): string =>
    random.pick([() => soup(12), () => formula(5), () => mutate(random.pick(samples)), () => random.pick(samples)])()
  for (let made = 0; made < count; made++) {
    const [answer, reference] = [draw(), draw()]
    const fields = { simplest: random.next() < 0.3, tolerance: random.pick([0, 0, 0.01]) }
    const check = random.pick(['derivative', 'antiderivative', 'solve', 'factor', 'simplify'])
    yield random.pick<[string, MathTask]>([
      [answer, { reference, fields, prompt: `Simplify ${answer}, or convert $${draw()}$.` }],
      [mutate(reference), { reference, fields }],
      [`(${reference})`, { reference, fields, prompt: `Expand ${mutate(reference)}` }],
      [answer, random.pick(CHECKS)],
      [random.pick([answer, reference]), { fields: { check, expression: reference, equation: reference } }],
    ])
  }
}

/** Every reference and answer in the verifier's tables of cases. */
export const caseTexts = (): string[] =>
  ['numbers', 'structures', 'formulas', 'mixed'].flatMap((name) =>
    readFileSync(new URL(`../../plugins/verifier-math/test/cases/${name}.txt`, import.meta.url), 'utf8').split(
      / [‖¦] |\n/,
    ),
  )

/** Describes each input that makes the verifier throw, or whose answer makes its task unscorable. */
export function fuzz(count: number): string[] {
  const faults: string[] = []
  for (const [answer, task] of fuzzInputs(count, caseTexts())) {
    try {
      extractAnswer(`So ${answer} is it. The answer is ${answer}`, { lenient: true })
      const unscorable = verifyMath(answer, task).verdict === 'unscorable'
      if (unscorable && verifyMath('', task).verdict !== 'unscorable') throw new Error('The answer made it unscorable.')
    } catch (error) {
      faults.push(`${JSON.stringify([answer, task])}: ${error}`)
    }
  }
  return faults
}
