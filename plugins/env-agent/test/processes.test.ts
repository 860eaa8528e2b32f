import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, test } from 'vitest'
import { startReaper } from '../dist/agents/processes.js'

test('the reaper does its work even if the trainer ends before it has started', async () => {
  const [watched, forgotten] = [0, 1].map(() =>
    spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)'], { detached: true }),
  )
  const trees = [watched, forgotten].map(({ pid }) => ({ pid: pid!, mark: crypto.randomUUID() }))
  const reaper = startReaper()
  for (const tree of trees) reaper.watch(tree)
  reaper.forget(trees[1])
  reaper.close()

  const [code] = await once(watched, 'exit')
  expect([code === 0, forgotten.kill()]).toEqual([false, true])
}, 20_000)
