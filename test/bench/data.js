// Seconds from a cold start to the end of the first step on a million rows, beside loading them in Python's `datasets`.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ensurePython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { trainOneStep, writeLargeFile } from '../support/large-data.js'

export default async function bench() {
  const python = ensurePython()
  const folder = mkdtempSync(join(tmpdir(), 'rlvr-bench-'))
  const data = join(folder, 'tasks.jsonl')
  /** @param {number} rows */
  const measure = (rows) => {
    writeLargeFile(data, rows)
    return { rows, fileBytes: statSync(data).size, ...trainOneStep(data, join(folder, `run-${rows}`)) }
  }
  try {
    const sizes = [measure(100), measure(100_000)]
    const largest = measure(1_000_000)
    const started = performance.now()
    const env = { ...process.env, HF_HOME: join(folder, 'hf'), HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1' }
    execFileSync(python, [join(root, 'test/python/bench_data.py'), data], { env })
    const peer = (performance.now() - started) / 1000
    return { sizes: [...sizes, largest], ours: largest.seconds, peer, ratio: peer / largest.seconds }
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
