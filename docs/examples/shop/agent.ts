// An ordinary AI SDK agent. It contains no training code.
import { generateText, type LanguageModel, stepCountIs, tool } from 'ai'
import { z } from 'zod'
import { customers, orders, products } from './store.js'

export const system = 'You answer questions about our shop. Look the facts up, then reply with the answer alone.'

export const tools = {
  customer: tool({
    description: 'Finds a customer.',
    inputSchema: z.object({ name: z.string() }),
    execute: ({ name }) => customers.find((one) => one.name === name) ?? 'No such customer.',
  }),
  order: tool({
    description: 'Finds an order.',
    inputSchema: z.object({ id: z.number() }),
    execute: ({ id }) => orders.find((one) => one.id === id) ?? 'No such order.',
  }),
  product: tool({
    description: 'Finds a product.',
    inputSchema: z.object({ name: z.string() }),
    execute: ({ name }) => products.find((one) => one.name === name) ?? 'No such product.',
  }),
}

export async function answer(model: LanguageModel, question: string): Promise<string> {
  const { text } = await generateText({
    model,
    system,
    prompt: question,
    tools,
    stopWhen: stepCountIs(4),
    maxOutputTokens: 40,
  })
  return text
}
