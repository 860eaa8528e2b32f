import { expect, test, vi } from 'vitest'
import { verifyLogic } from '../src/index.js'

vi.mock('z3-solver', () => ({ init: () => Promise.reject(new Error('no memory')) }))

test.for([
  { fields: { premises: ['P'], conclusion: 'P' } },
  { fields: { premises: ['P'], check: 'entailment' }, reference: 'True' },
  { fields: { constraints: ['P'] } },
])('where Z3 cannot load, no row is blamed and no step goes unchecked (%#)', async (task) => {
  expect(await verifyLogic('True', task)).toMatchObject({
    verdict: 'unscorable',
    reason: 'no-solver',
    details: { failure: 'unavailable', problem: expect.stringContaining('no memory') },
  })
})
