// The audit's hits and false alarms on runs that its thresholds were not set on. Every run of the grid counts.
import { configure, deriveSeed, type Entry } from '@rlvr/core'
import { expect, test } from 'vitest'
import { teach } from '../../support/flaws.js'
import { flawed, policies, sound, subjects, tasksOf } from '../../support/unseen-flaws.js'

const SIZES = [
  { steps: 10, prompts: 6, rate: 2.5 },
  { steps: 24, prompts: 4, groupSize: 6, rate: 1.5 },
]

/** What was measured, once, of 48 runs for each flaw and 80 sound ones. These bounds only catch a change for the worse. */
const NAMED = { 'length-explosion': 47, 'format-only': 28, hedging: 28 }
const FALSE_ALARMS = 6

async function* runs(rewards: Record<string, Entry>) {
  for (const [name, reward] of Object.entries(rewards)) {
    for (const [about, subject] of Object.entries(subjects)) {
      for (const [who, policy] of Object.entries(policies)) {
        for (const { rate, ...size } of SIZES) {
          const label = `${name}, ${about}, ${who}, ${size.steps} steps`
          const entries = [tasksOf(subject), configure('reward', { patience: 0 }), reward]
          const run = { ...size, seed: deriveSeed(label) % 2 ** 31 }
          const result = await teach({ policy: policy(subject), entries, rate, run })
          expect(result.status).toBe('finished')
          yield { label, ...result }
        }
      }
    }
  }
}

test.for(Object.keys(flawed))('a reward that should bring %s', async (kind) => {
  const tally = { kind, runs: 0, named: 0, otherFinding: [] as string[], silent: [] as string[] }
  for await (const { label, kinds } of runs(flawed[kind])) {
    tally.runs++
    if (kinds.includes(kind)) tally.named++
    else if (kinds.length > 0) tally.otherFinding.push(`${label}: ${kinds}`)
    else tally.silent.push(label)
  }
  console.log(JSON.stringify(tally, null, 1))
  expect(tally.named).toBeGreaterThanOrEqual(NAMED[kind])
})

test('a sound reward', async () => {
  const tally = { runs: 0, atTheEnd: [] as string[], onTheWay: [] as string[] }
  for await (const { label, kinds, said } of runs(sound)) {
    tally.runs++
    if (kinds.length > 0) tally.atTheEnd.push(`${label}: ${kinds}`)
    else if (said.length > 0) tally.onTheWay.push(`${label}: ${said}`)
  }
  console.log(JSON.stringify(tally, null, 1))
  expect(tally.atTheEnd.length + tally.onTheWay.length).toBeLessThanOrEqual(FALSE_ALARMS)
})
