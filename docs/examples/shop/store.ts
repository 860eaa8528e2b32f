// A made-up shop. A real agent would query a database here.
const words = (text: string): string[] => text.split(' ')
const FIRST = words('Ana Ben Chloe David Elena Farid Grace Hugo Ines Jonas Kira Luis Maya Noah Olga Peter')
const LAST = words('Silva Brown Novak Meyer Rossi Khan Dubois Larsen Tanaka Garcia Walsh Kim')
const CITIES = words('Lisbon Oslo Madrid Vienna Dublin Prague Rome Paris Berlin Athens Warsaw Zurich')
const COLOURS = words('red blue green black white yellow')
const THINGS = words('lamp chair kettle desk rug mirror clock sofa')
const STATUSES = words('paid packed shipped delivered returned cancelled')

let state = 7
function pick<T>(items: T[]): T {
  state = (state * 48271) % 2147483647
  return items[state % items.length]!
}
const upTo = (length: number): number[] => Array.from({ length }, (_, at) => at + 1)

export const products = COLOURS.flatMap((colour) =>
  THINGS.map((thing) => ({ name: `${colour} ${thing}`, price: 10 + pick(upTo(190)), stock: pick(upTo(60)) })),
)
const names = FIRST.flatMap((first) => LAST.map((last) => `${first} ${last}`))
export const orders = [...names, ...names].map((customer, at) => ({
  id: 1000 + 20 * at + pick(upTo(19)),
  customer,
  product: pick(products).name,
  status: pick(STATUSES),
}))
export const customers = names.map((name) => ({
  name,
  city: pick(CITIES),
  joined: 2010 + pick(upTo(15)),
  lastOrder: orders.findLast(({ customer }) => customer === name)!.id,
}))
