// Verdicts per second on the HumanEval and MBPP solutions: the warm pool, against a fresh interpreter for each.
// The peer gets the same bubblewrap command, system-call filter and limits, and does the least that it can: it runs
// the solution and its tests as one script and trusts the exit code. Both sides run one candidate at a time, in turns.
import { execFileSync, spawn } from 'node:child_process'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { createCodeVerifier } from '@rlvr/plugin-verifier-code'
import { root } from '../../scripts/workspace.js'
import { readCodeSet, scriptOf, taskOf } from '../support/code.js'

/** @typedef {import('../support/code.js').Solved} Solved */

const plugin = new URL('../../plugins/verifier-code/', import.meta.url)
const PEER = `
import sys
sys.path[0] = "/rlvr"
import confine
confine.confine_family()
confine.confine_process(confine.CANDIDATE_RULES, 512 << 20)
exec(sys.stdin.read(), {"__name__": "solution"})`
const ROWS_PER_TURN = 50

/** @param {{ program: string, args: string[] }} command @param {Solved} solved @returns {Promise<boolean>} */
function runFresh({ program, args }, solved) {
  const child = spawn(program, [...args, '-c', PEER], { env: {}, stdio: ['pipe', 'ignore', 'ignore'], timeout: 60_000 })
  child.stdin.on('error', () => {}).end(scriptOf(solved))
  return new Promise((resolve) => child.on('close', (code) => resolve(code === 0)))
}

/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0)

/** @returns {Promise<import('./harness/main.js').BenchResult>} */
export default async function code() {
  const folder = process.env.RLVR_DATA ?? join(root, '../shared/data')
  const sets = { humaneval: readCodeSet(folder, 'humaneval'), mbpp: readCodeSet(folder, 'mbpp') }
  const rows = [...sets.humaneval, ...sets.mbpp]
  const { program, args } = await (await import(new URL('dist/python.js', plugin).href)).pythonCommand({ memory: 512 })
  const command = { program, args: args.slice(0, args.indexOf('/rlvr/zygote.py')) }
  // Otherwise the peer would compile the filter's module at every start.
  execFileSync('python3', ['-m', 'compileall', '-q', 'confine.py', 'syscalls.py'], { cwd: new URL('python', plugin) })

  const verifier = createCodeVerifier({ workers: 1, timeout: 60 })
  const sides = {
    ours: async (/** @type {Solved} */ solved) =>
      (await verifier.verify({ answer: solved.solution, task: taskOf(solved) })).verdict === 'accepted',
    peer: (/** @type {Solved} */ solved) => runFresh(command, solved),
  }
  const accepted = { ours: 0, peer: 0 }
  /** @type {Record<'ours' | 'peer', number[]>} */
  const seconds = { ours: [], peer: [] }
  try {
    for (let start = 0; start < rows.length; start += ROWS_PER_TURN) {
      for (const side of /** @type {const} */ (['ours', 'peer'])) {
        for (const solved of rows.slice(start, start + ROWS_PER_TURN)) {
          const began = performance.now()
          accepted[side] += Number(await sides[side](solved))
          seconds[side].push((performance.now() - began) / 1000)
        }
      }
    }
  } finally {
    await verifier.close()
  }

  /** @param {(at: number) => boolean} counts */
  function rates(counts) {
    const [ours = 0, peer = 0] = [seconds.ours, seconds.peer]
      .map((all) => all.filter((_, at) => counts(at)))
      .map((some) => some.length / sum(some))
    return { ours, peer, ratio: ours / peer }
  }
  // A solution that computes for seconds takes as long on either side, and measures neither.
  const isSlow = (/** @type {number} */ at) => Number(seconds.peer[at]) > 1
  return {
    ...rates((at) => !isSlow(at)),
    unit: "verdicts per second, the pool's start included",
    rows: rows.length,
    accepted,
    leftOut: rows.filter((_, at) => isSlow(at)).map(({ id }) => id),
    allRows: rates(() => true),
    cpu: cpus()[0]?.model,
  }
}
