// The memory of the server and its worker over thousands of requests of every kind, some of them dropped or refused.
import { createRandom, mean, sum } from '@rlvr/core'
import { expect, test } from 'vitest'
import { tinyModel } from '../../support/models.js'
import { needPs } from '../../support/needs.js'
import { all, served, user } from '../../support/serve.js'
import { familyOf } from '../../support/serve-command.js'

const [CLIENTS, ROUNDS, PER_ROUND] = [32, 16, 256]

test('memory is level', async (context) => {
  needPs(context)
  const { client, pid, stop } = await served([tinyModel()])
  const random = createRandom('memory')
  const question = () => `${random.next()} ${'and so on '.repeat(random.int(0, 8))}`
  const chat = () => ({ model: 'm', messages: [user(question())], max_tokens: random.int(1, 24), temperature: 1 })
  const responses = () => ({ input: question(), max_output_tokens: random.int(1, 24) })
  const kinds = [
    () => client.chat.completions.create({ ...chat(), logprobs: true, top_logprobs: 5, n: 2 }),
    async () => all(await client.chat.completions.create({ ...chat(), stream: true })),
    () => client.responses.create(responses()),
    async () => all(await client.responses.create({ ...responses(), stream: true })),
    () =>
      client.chat.completions.create({
        ...chat(),
        tools: [{ type: 'function', function: { name: `f${random.int(0, 1e9)}` } }],
      }),
    async () => {
      const stream = await client.chat.completions.create({ ...chat(), max_tokens: 2000, stream: true })
      for await (const { choices } of stream) if (choices[0]?.delta.content) break
    },
    () =>
      expect(client.chat.completions.create({ ...chat(), presence_penalty: 1 })).rejects.toThrow('presence_penalty'),
  ]

  const sizes: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    let left = PER_ROUND
    const work = async () => {
      while (left-- > 0) await random.pick(kinds)()
    }
    await Promise.all(Array.from({ length: CLIENTS }, work))
    expect(familyOf(pid)).toHaveLength(2)
    sizes.push(sum(familyOf(pid).map(({ mebibytes }) => mebibytes)))
  }
  // V8's heaps take six rounds to reach their working size. The next two are compared with the two that come 2,048 requests later.
  const [early, late] = [mean(sizes.slice(6, 8)), mean(sizes.slice(-2))]
  console.log(JSON.stringify({ requests: ROUNDS * PER_ROUND, early, late, mebibytes: sizes.map(Math.round) }))
  expect(late / early).toBeLessThan(1.05)
  expect(await stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Warning') })
})
