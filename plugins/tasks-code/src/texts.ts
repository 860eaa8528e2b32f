import type { Subject } from './pipeline.js'

const WORDS = 'Amber river stone Lantern maple orbit Tiger salt meadow Island note rain Silver temple oak'.split(' ')
const LETTERS = [...'aeilmnorst']

export const texts: Subject = {
  argument: 'text',
  described: 'a string',
  input: (random) => random.shuffle(WORDS).slice(0, random.int(2, 4)).join(' '),
  steps(random) {
    const [[letter, other], count, mark] = [random.shuffle(LETTERS), random.int(2, 9), random.pick([...'!?#*_'])]
    return [
      ['makes it upper case', '.toUpperCase()'],
      ['makes it lower case', '.toLowerCase()'],
      ['removes the spaces', `.replaceAll(' ', '')`],
      [`removes every "${letter}"`, `.replaceAll('${letter}', '')`],
      [`replaces every "${letter}" with "${other}"`, `.replaceAll('${letter}', '${other}')`],
      [`replaces each space with "${mark}"`, `.replaceAll(' ', '${mark}')`],
      [`keeps the first ${count} characters`, `.slice(0, ${count})`],
      [`keeps the last ${count} characters`, `.slice(-${count})`],
      [`drops the first ${count} characters`, `.slice(${count})`],
      [`drops the last ${count} characters`, `.slice(0, -${count})`],
      [`puts "${mark}" at the end`, `.concat('${mark}')`],
      [`repeats it ${count} times`, `.repeat(${count})`],
      ['reverses it', `.split('').reverse().join('')`],
    ]
  },
  ends(random) {
    const letter = random.pick(LETTERS)
    return [
      ['counts its characters', '.length'],
      ['splits it at each space', `.split(' ')`],
      [`checks whether it contains "${letter}"`, `.includes('${letter}')`],
      [`checks whether it ends with "${letter}"`, `.endsWith('${letter}')`],
      [`finds the index of the first "${letter}"`, `.indexOf('${letter}')`],
    ]
  },
}
