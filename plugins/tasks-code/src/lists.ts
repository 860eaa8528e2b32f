import type { Subject } from './pipeline.js'

export const lists: Subject = {
  argument: 'list',
  described: 'a list of integers',
  input: (random) => Array.from({ length: random.int(6, 10) }, () => random.int(0, 30)),
  steps(random) {
    const [small, large] = [random.int(2, 6), random.int(7, 24)]
    return [
      ['keeps the even ones', '.filter((x) => x % 2 === 0)'],
      ['keeps the odd ones', '.filter((x) => x % 2 !== 0)'],
      [`keeps those above ${large}`, `.filter((x) => x > ${large})`],
      [`removes those above ${large}`, `.filter((x) => x <= ${large})`],
      [`removes the multiples of ${small}`, `.filter((x) => x % ${small} !== 0)`],
      [`adds ${large} to each`, `.map((x) => x + ${large})`],
      [`subtracts ${small} from each`, `.map((x) => x - ${small})`],
      [`multiplies each by ${small}`, `.map((x) => x * ${small})`],
      ['squares each', '.map((x) => x * x)'],
      [`keeps the first ${small}`, `.slice(0, ${small})`],
      [`keeps the last ${small}`, `.slice(-${small})`],
      [`drops the first ${small}`, `.slice(${small})`],
      ['reverses the order', '.reverse()'],
      ['sorts them from low to high', '.sort((a, b) => a - b)'],
      ['sorts them from high to low', '.sort((a, b) => b - a)'],
    ]
  },
  ends(random) {
    const [wanted, glue] = [random.int(2, 24), random.pick([...'-+/:;'])]
    return [
      ['adds them up', '.reduce((a, b) => a + b, 0)'],
      ['counts them', '.length'],
      [`checks whether ${wanted} is among them`, `.includes(${wanted})`],
      [`checks whether all are above ${wanted}`, `.every((x) => x > ${wanted})`],
      [`joins them with "${glue}"`, `.join('${glue}')`],
    ]
  },
}
