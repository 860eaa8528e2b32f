import { afterEach, expect, test, vi } from 'vitest'
import { H100, withNvidiaSmi } from '../../../test/support/nvidia-smi.js'
import { scratch } from '../../../test/support/scratch.js'
import { findCard, obstacleOf } from '../src/card.js'

afterEach(() => void vi.unstubAllEnvs())

function cardIn(env: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  return findCard()
}

const TWO = '0, GPU-aa11, 2048, 580.1, 6.1, GT 1030\n1, GPU-bb22, 24000, 580.1, 8.9, RTX 4090'

test.for([
  [undefined, 'RTX 4090'],
  ['0,1', 'GT 1030'],
  ['1', 'RTX 4090'],
  ['GPU-aa', 'GT 1030'],
  ['2', undefined],
  ['-1', undefined],
  ['', undefined],
])('CUDA_VISIBLE_DEVICES=%j shows %s', async ([visible, name]) => {
  expect((await cardIn({ ...withNvidiaSmi(TWO), CUDA_VISIBLE_DEVICES: visible }))?.name).toBe(name)
})

test('with no nvidia-smi there is no card, and one that fails says why', async () => {
  await expect(cardIn(withNvidiaSmi('Driver/library version mismatch', 18))).rejects.toThrow('version mismatch')
  expect(await cardIn({ PATH: scratch() })).toBeUndefined()
})

test.for([
  [H100, false, /^none$/],
  ['0, GPU-1, [N/A], 580.95, 12.1, NVIDIA GB10', false, /^none$/],
  ['0, GPU-1, 900, 580.1, 8.9, RTX 4090', true, /0.9 GiB free/],
  ['0, GPU-1, 8000, 580.1, 6.1, GTX 1080', false, /does not run on GTX 1080/],
  ['0, GPU-1, 24000, 550.54.15, 8.9, RTX 4090', false, /driver 580.*550.*RLVR_PYTHON/],
  ['0, GPU-1, 24000, 550.54.15, 8.9, RTX 4090', true, /^none$/],
] as const)('the obstacle to %s, with an own Python: %s', async ([line, hasOwnPython, obstacle]) => {
  expect(obstacleOf((await cardIn(withNvidiaSmi(line)))!, hasOwnPython) ?? 'none').toMatch(obstacle)
})
