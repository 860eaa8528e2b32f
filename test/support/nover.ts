// Measures NOVER's distance from a calculation in transformers and PEFT.
import { configure } from '@rlvr/core'
import { expect, type TestContext } from 'vitest'
import { open, reply } from '../../plugins/reward-nover/test/support.js'
import { needPython } from './needs.js'
import { askPython } from './reference.js'

const LIMIT = 1e-4
const rows = [
  { prompt: 'Why is the sky blue?', reference: 'Air scatters blue light more than red.' },
  { prompt: 'Qu’est-ce que 7 × 8 ? 🙂', reference: '56' },
]
const thoughts = ['', 'x', ' Short waves scatter.\n\nSo: blue. ', '7 × 8 = 56, n’est-ce pas ? '.repeat(4)]
const instruction = 'Think, then answer.'

/** Holds the proxy's perplexities and the base model's NLL to 1e-4, and notes the largest gaps. */
export async function comparePerplexities(context: TestContext, models: { model: string; adapter: string }[]) {
  const python = needPython(context)
  const cases = rows.flatMap(({ prompt, reference }) =>
    thoughts.map((reasoning) => ({
      messages: [{ role: 'user', content: `${prompt}\n\n${instruction}` }],
      reasoning,
      reference,
    })),
  )
  const results = await askPython(
    python,
    models.map((one) => ({ call: 'nover', ...one, cases })),
  )
  const worst = { perplexity: 0, relative: 0, nll: 0, base: 0 }
  for (const [at, { model, adapter }] of models.entries()) {
    const on = [configure('model', { name: model }), configure('engine', { adapter, threads: 1 })]
    const { kernel, score, groupOf } = await open(
      configure('template', { example: false, instruction }),
      'nover#base',
      on,
    )
    const texts = thoughts.map((thought) => reply(thought))
    for (const [row, one] of rows.entries()) {
      const task = { id: `${row}`, ...one }
      const measures = await (await kernel.get('meter')).measure([await groupOf(texts, task)])
      for (const [index, reward] of (await score(texts, task)).entries()) {
        const ours = reward!.metadata as { nll: number; perplexity: number }
        const [proxy, base] = ['proxy', 'base'].map((name) => results[at][name][row * texts.length + index])
        const gaps = {
          perplexity: Math.abs(ours.perplexity - proxy.perplexity),
          relative: Math.abs(ours.perplexity / proxy.perplexity - 1),
          nll: Math.abs(ours.nll - proxy.nll),
          base: Math.abs(Number(measures[index]!.referenceNll) - base.nll),
        }
        for (const key of Object.keys(worst) as (keyof typeof worst)[]) worst[key] = Math.max(worst[key], gaps[key])
        expect(Math.abs(proxy.nll - base.nll)).toBeGreaterThan(10 * LIMIT)
      }
    }
  }
  await context.annotate(JSON.stringify(worst))
  // A random model's perplexities are in the hundreds, where fp32 has no fourth decimal.
  for (const key of ['relative', 'nll', 'base'] as const) expect(worst[key], key).toBeLessThan(LIMIT)
}
