import type { Random } from '@rlvr/core'

export const operations = ['add', 'subtract', 'multiply', 'divide'] as const
export type Operation = (typeof operations)[number]

interface Cast {
  name: string
  friend: string
  things: string
  boxes: string
}
type Story = (cast: Cast, a: number, b: number) => string

const names = 'Ava Ben Chloe Dan Emma Finn Grace Hugo Ivy Jack Kate Leo Mia Noah Olivia Paul Rosa Sam Tina Will'.split(
  ' ',
)
const things =
  'apples books coins pens marbles stickers cards shells cookies stamps buttons pencils oranges toys'.split(' ')
const boxes = 'boxes bags baskets jars trays packs'.split(' ')

/** Each tells of `a` and `b`, and asks for a + b, a − b, a × b or a ÷ b. */
const stories: Record<Operation, Story[]> = {
  add: [
    ({ name, things }, a, b) =>
      `${name} has ${a} ${things} and buys ${b} more. How many ${things} does ${name} have now?`,
    ({ name, friend, things }, a, b) =>
      `${name} has ${a} ${things} and ${friend} has ${b}. How many ${things} do they have together?`,
    ({ name, things }, a, b) => `${name} finds ${a} ${things} on Monday and ${b} on Tuesday. How many is that in all?`,
    ({ name, friend, things }, a, b) =>
      `${name} has ${a} ${things}. ${friend} gives ${name} ${b} more. How many does ${name} have now?`,
  ],
  subtract: [
    ({ name, things }, a, b) => `${name} has ${a} ${things} and gives away ${b}. How many ${things} are left?`,
    ({ name, things }, a, b) => `${name} had ${a} ${things} but lost ${b}. How many does ${name} have now?`,
    ({ name, friend, things }, a, b) =>
      `${name} has ${a} ${things} and ${friend} has ${b}. How many more ${things} does ${name} have?`,
    ({ name, things }, a, b) =>
      `A shop has ${a} ${things}. ${name} buys ${b} of them. How many does the shop still have?`,
  ],
  multiply: [
    ({ name, things, boxes }, a, b) =>
      `${name} has ${a} ${boxes} with ${b} ${things} in each. How many ${things} is that in all?`,
    ({ name, things }, a, b) => `${name} gets ${a} ${things} every day. How many does ${name} get in ${b} days?`,
    ({ name, things }, a, b) => `${name} buys ${a} ${things} for ${b} dollars each. How many dollars does ${name} pay?`,
    ({ name, things }, a, b) => `${name} lays out ${a} rows of ${b} ${things}. How many ${things} are there?`,
  ],
  divide: [
    ({ name, things }, a, b) =>
      `${name} shares ${a} ${things} equally among ${b} friends. How many does each friend get?`,
    ({ name, things, boxes }, a, b) =>
      `${name} puts ${a} ${things} into ${b} ${boxes}, the same number in each. How many go in each?`,
    ({ name, things }, a, b) => `${name} pays ${a} dollars for ${b} ${things}. How many dollars does one cost?`,
    ({ name, things, boxes }, a, b) =>
      `${name} packs ${a} ${things} into ${boxes} of ${b}. How many ${boxes} does ${name} fill?`,
  ],
}

export function tell(operation: Operation, a: number, b: number, random: Random): string {
  const [name = '', friend = ''] = random.shuffle(names)
  return random.pick(stories[operation])({ name, friend, things: random.pick(things), boxes: random.pick(boxes) }, a, b)
}
