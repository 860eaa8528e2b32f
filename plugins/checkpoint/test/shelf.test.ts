import { mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { Shelf } from '../src/shelf.js'

const snapshot = (step: number) => ({ position: { stage: 0, step, stageStep: step, version: step }, state: { a: 1 } })
const weights = async (folder: string) => {
  mkdirSync(join(folder, 'learner'))
  writeFileSync(join(folder, 'learner/weights'), 'abcd')
}

async function shelved() {
  const shelf = new Shelf(join(scratch(), 'checkpoints'))
  await shelf.write(snapshot(2), weights)
  return shelf
}

test('a checkpoint reads back, and steps sort as numbers', async () => {
  const shelf = await shelved()
  for (const step of [1_000_000, 999_999]) await shelf.write(snapshot(step), weights)
  expect(await shelf.steps()).toEqual([1_000_000, 999_999, 2])
  expect(await shelf.read(2)).toEqual(snapshot(2))
})

test('a write that fails leaves nothing, and one in progress is not listed', async () => {
  const shelf = await shelved()
  const failing = shelf.write(snapshot(3), async (folder) => {
    await weights(folder)
    expect(await shelf.steps()).toEqual([2])
    throw new Error('no space')
  })
  await expect(failing).rejects.toThrow('no space')
  expect(readdirSync(shelf.folder)).toEqual(['step-000002'])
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
  const shelf = await shelved()
  damages[how](join(shelf.pathOf(2), file))
  expect(await shelf.read(2)).toContain(file)
})

test('a newer format is refused, not taken for damage', async () => {
  const shelf = await shelved()
  writeFileSync(join(shelf.pathOf(2), 'manifest.json'), '{"format": 7}')
  await expect(shelf.read(2)).rejects.toThrow('has format 7, and this version reads up to 1')
})
