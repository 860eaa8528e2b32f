import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { trainOneStep, writeLargeFile } from '../../support/large-data.js'
import { scratch } from '../../support/scratch.js'

test('a gigabyte of rows trains in less memory than the file takes', () => {
  const folder = scratch()
  const data = join(folder, 'tasks.jsonl')
  writeLargeFile(data, 1_000_000)
  expect(statSync(data).size).toBeGreaterThan(1e9)
  expect(trainOneStep(data, join(folder, 'run')).peakBytes).toBeLessThan(1e9)
})
