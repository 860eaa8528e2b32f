import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { Checkpoints } from '../src/index.js'

const snapshot = (step: number) => ({ position: { stage: 0, step, stageStep: step, version: step }, state: { a: 1 } })
const weights = async (folder: string) => writeFileSync(join(folder, 'learner/weights'), 'abcd')

async function withOne() {
  const checkpoints = new Checkpoints(scratch())
  await checkpoints.write(snapshot(2), weights)
  return checkpoints
}

test('a checkpoint reads back, and steps sort as numbers', async () => {
  const checkpoints = await withOne()
  for (const step of [1_000_000, 999_999]) await checkpoints.write(snapshot(step), weights)
  expect(checkpoints.steps()).toEqual([1_000_000, 999_999, 2])
  expect(await checkpoints.read(2)).toEqual(snapshot(2))
})

test('a write that fails leaves nothing, and one in progress is not listed', async () => {
  const checkpoints = await withOne()
  const failing = checkpoints.write(snapshot(3), async (folder) => {
    await weights(folder)
    expect(checkpoints.steps()).toEqual([2])
    throw new Error('no space')
  })
  await expect(failing).rejects.toThrow('no space')
  expect(readdirSync(checkpoints.paths.checkpoints)).toEqual(['step-000002'])
})

const damages = {
  changed: (path: string) => writeFileSync(path, readFileSync(path, 'utf8').replace('a', 'b')),
  cut: (path: string) => truncateSync(path, 2),
  emptied: (path: string) => truncateSync(path, 0),
  removed: (path: string) => rmSync(path),
}

test.each(
  ['learner/weights', 'state.json', 'manifest.json'].flatMap((file) => Object.keys(damages).map((how) => [file, how])),
)('%s, %s, is noticed and named', async (file, how) => {
  const checkpoints = await withOne()
  damages[how](join(checkpoints.paths.checkpointOf(2), file))
  expect(await checkpoints.read(2)).toContain(file)
})

test('a newer format is refused, not taken for damage', async () => {
  const checkpoints = await withOne()
  writeFileSync(join(checkpoints.paths.checkpointOf(2), 'manifest.json'), '{"format": 7}')
  await expect(checkpoints.read(2)).rejects.toThrow('has format 7, and this version reads up to 1')
})
