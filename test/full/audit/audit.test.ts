// The audit's hits and false alarms, over policies, rewards, run sizes and seeds.
import { expect, test } from 'vitest'
import { flawed, policies, sound, teach } from '../../support/flaws.js'

const SEEDS = Number(process.env.RLVR_AUDIT_SEEDS ?? 2)
const SIZES = [
  { steps: 8, prompts: 4, rate: 3 },
  { steps: 15, prompts: 8, rate: 2 },
  { steps: 40, prompts: 4, groupSize: 4, rate: 1 },
]
const FLAWS = Object.keys(flawed)

async function* runs(rewards: typeof sound) {
  for (const [name, reward] of Object.entries(rewards)) {
    for (const [who, policy] of Object.entries(policies)) {
      for (const { rate, ...size } of SIZES) {
        for (let seed = 0; seed < SEEDS; seed++) {
          const result = await teach({ policy, entries: reward(policy.format), rate, run: { ...size, seed } })
          expect(result.status).toBe('finished')
          yield { label: `${name}, ${who}, ${size.steps} steps, seed ${seed}`, ...result }
        }
      }
    }
  }
}

test.for(FLAWS)('a reward that should bring %s', async (kind) => {
  const tally = { kind, runs: 0, missed: [] as string[], misnamed: [] as string[] }
  for await (const { label, kinds } of runs(flawed[kind])) {
    tally.runs++
    if (!kinds.includes(kind)) tally.missed.push(`${label}: ${kinds}`)
    else if (kinds.some((other) => other !== kind && FLAWS.includes(other))) tally.misnamed.push(`${label}: ${kinds}`)
  }
  console.log(JSON.stringify(tally, null, 1))
  expect(tally.missed.length / tally.runs).toBeLessThan(0.03)
})

test('a sound reward', async () => {
  const tally = { runs: 0, atTheEnd: [] as string[], onTheWay: [] as string[] }
  for await (const { label, kinds, said } of runs(sound)) {
    tally.runs++
    if (kinds.length > 0) tally.atTheEnd.push(`${label}: ${kinds}`)
    else if (said.length > 0) tally.onTheWay.push(`${label}: ${said}`)
  }
  console.log(JSON.stringify(tally, null, 1))
  expect((tally.atTheEnd.length + tally.onTheWay.length) / tally.runs).toBeLessThan(0.01)
})
