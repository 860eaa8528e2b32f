// Finds the arithmetic that leads from a word problem's numbers to its answer, to serve as the working.

/** With more numbers than this, some calculation gives almost any answer. */
const MAX_NUMBERS = 6
const WORDS = 'two three four five six seven eight nine ten eleven twelve'.split(' ')
const NUMBER = new RegExp(
  String.raw`(?:(?<![\w)]|[\d)] )-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\b(?:${WORDS.join('|')})\b`,
  'gi',
)

const operations = {
  '+': (a: number, b: number) => a + b,
  '-': (a: number, b: number) => a - b,
  '*': (a: number, b: number) => a * b,
  '/': (a: number, b: number) => a / b,
}

interface Working {
  value: number
  lines: string[]
  /** The numbers that it has not used. */
  rest: number[]
}

const numbersIn = (text: string): number[] =>
  (text.match(NUMBER) ?? []).map((found) =>
    /\d/.test(found) ? Number(found.replaceAll(',', '')) : WORDS.indexOf(found.toLowerCase()) + 2,
  )

/** Every way to go on by one operation with one unused number. */
function continuations({ value, lines, rest }: Working): Working[] {
  return Object.entries(operations).flatMap(([sign, apply]) =>
    rest.flatMap((other, at) => {
      const orders: [number, number][] = [[value, other]]
      if (sign === '-' || sign === '/') orders.push([other, value])
      return orders.flatMap(([a, b]) => {
        const result = Number(apply(a, b).toPrecision(12))
        const isTidy = /^-?\d+(\.\d{1,4})?$/.test(String(result))
        return isTidy
          ? { value: result, lines: [...lines, `${a} ${sign} ${b} = ${result}`], rest: rest.toSpliced(at, 1) }
          : []
      })
    }),
  )
}

/** The shortest calculation of up to two operations, one on each line, or undefined. */
export function findCalculation(question: string, answer: string): string | undefined {
  const [numbers, wanted] = [numbersIn(question), numbersIn(answer)]
  if (wanted.length !== 1 || numbers.length > MAX_NUMBERS) return undefined
  const starts = numbers.map((value, at): Working => ({ value, lines: [], rest: numbers.toSpliced(at, 1) }))
  const short = starts.flatMap(continuations)
  // People seldom pass through a negative number on the way.
  const long = short.filter(({ value }) => value >= 0 || wanted[0]! < 0).flatMap(continuations)
  return [...short, ...long].find(({ value }) => value === wanted[0])?.lines.join('\n')
}
