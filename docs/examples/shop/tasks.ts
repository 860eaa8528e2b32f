// Writes shop.jsonl: tasks about the shop with their references, and a demonstration for a few of them.
import { writeFileSync } from 'node:fs'
import { customers, orders, products } from './store.js'

const [PER_KIND, EXAMPLES_PER_KIND] = [120, 3]

type Row = Record<string, string | number>
const tables: Record<string, { rows: Row[]; key: string }> = {
  customer: { rows: customers, key: 'name' },
  order: { rows: orders, key: 'id' },
  product: { rows: products, key: 'name' },
}

/** Each kind of task has its lookups, written as tool.field, and three wordings. Each field feeds the next lookup. */
const kinds = Object.entries({
  'customer.city': 'Where does # live?|Which city is # in?|I need the home town of #.',
  'customer.joined': 'When did # join?|Since what year has # been with us?|Give me the year that # signed up.',
  'order.status': 'What is the status of order #?|How far along is order #?|Any news on order #?',
  'order.customer': 'Who placed order #?|Whose order is #?|Name the buyer of order #.',
  'product.price': 'What does the # cost?|How much is a #?|Tell me the price of the #.',
  'product.stock': 'How many of the # are in stock?|How many units of the # are left?|Check our supply of the #.',
  'customer.lastOrder order.status':
    "What is the status of #'s last order?|How far along is the latest order of #?|# asks for news of their order.",
  'customer.lastOrder order.product':
    "What did # order last?|Which product did # buy most recently?|Name #'s latest purchase.",
  'order.customer customer.city':
    'Which city does order # go to?|Where does the buyer of order # live?|Give me the destination of order #.',
  'order.product product.price':
    'What did order # cost?|How much is the product in order #?|Tell me the value of order #.',
})

function taskOf(kind: number, at: number): object {
  const [path, wordings] = kinds[kind]!
  const lookups = path.split(' ').map((lookup) => lookup.split('.') as [tool: string, field: string])
  const { rows, key } = tables[lookups[0]![0]]!
  // In a small table, each row is used with all three wordings.
  const place = rows.length < PER_KIND ? Math.floor(at / 3) : at
  let value = rows[(17 * kind + 7 * place) % rows.length]![key]!
  const prompt = wordings.split('|')[at % 3]!.replace('#', String(value))

  const messages: object[] = [{ role: 'user', content: prompt }]
  for (const [name, field] of lookups) {
    const { rows, key } = tables[name]!
    const row = rows.find((one) => one[key] === value)!
    const call = { id: name, type: 'function', function: { name, arguments: JSON.stringify({ [key]: value }) } }
    messages.push({ role: 'assistant', tool_calls: [call] })
    messages.push({ role: 'tool', tool_call_id: name, content: JSON.stringify(row) })
    value = row[field]!
  }
  messages.push({ role: 'assistant', content: String(value) })
  return { prompt, reference: String(value), ...(at < EXAMPLES_PER_KIND && { messages }) }
}

const tasks = kinds.flatMap((_, kind) => Array.from({ length: PER_KIND }, (_, at) => taskOf(kind, at)))
writeFileSync('shop.jsonl', tasks.map((task) => `${JSON.stringify(task)}\n`).join(''))
