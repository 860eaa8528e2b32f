// A large file of tasks, and what it takes to start training on it.
import { execFileSync } from 'node:child_process'
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRandom } from '@rlvr/core'
import { root } from '../../scripts/workspace.js'

const WORDS = 'the a of apples trains costs twice 17 2.50 each buys sells “left” café per hour how many'.split(' ')

/** Rows of about 1 kB in GSM8K's layout, with numbers and text beyond ASCII. @param {string} path @param {number} rows */
export function writeLargeFile(path, rows) {
  const random = createRandom('large')
  const passages = Array.from({ length: 1009 }, () => Array.from({ length: 90 }, () => random.pick(WORDS)).join(' '))
  const file = openSync(path, 'w')
  for (let start = 0; start < rows; start += 1000) {
    const lines = Array.from({ length: Math.min(1000, rows - start) }, (_, at) => {
      const id = start + at
      const [question, answer] = [`Case ${id}: ${random.pick(passages)}?`, `${random.pick(passages)}\n#### ${id}`]
      return `${JSON.stringify({ id, question, answer, difficulty: random.int(0, 99) / 10 })}\n`
    })
    writeFileSync(file, lines.join(''))
  }
  closeSync(file)
}

/**
 * Trains a tiny model for one step in a fresh process, with no evaluation.
 * @param {string} data @param {string} out
 * @returns {{ seconds: number, cpuSeconds: number, peakBytes: number }} The engine's own process is not in the last two.
 */
export function trainOneStep(data, out) {
  const set = ['eval.tasks=0', 'run.maxTokens=4', 'run.prompts=2', 'run.groupSize=2']
  const request = { config: 'r1-zero', model: join(root, 'test/fixtures/models/llama'), data, out, steps: 1, set }
  const script = `
    import('@rlvr/cli').then(async ({ train }) => {
      await train(JSON.parse(process.env.RLVR_REQUEST))
      const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
      console.log(JSON.stringify({ seconds: process.uptime(), cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: maxRSS * 1024 }))
    })`
  const env = { ...process.env, RLVR_REQUEST: JSON.stringify(request) }
  const output = execFileSync(process.execPath, [], { cwd: root, env, input: script, encoding: 'utf8', stdio: 'pipe' })
  return JSON.parse(output.trim().split('\n').at(-1) ?? '')
}
