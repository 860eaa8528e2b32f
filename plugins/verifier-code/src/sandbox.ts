// The `sandbox` service: runs a whole program, and gives what it printed.
import type { Sandbox, SandboxResult } from '@rlvr/core'
import type { Failure } from './jobs.js'
import { type SandboxOptions, settingsOf } from './options.js'
import { Pool } from './pool.js'

const STATUSES: Partial<Record<Failure, SandboxResult['status']>> = {
  exit: 'ok',
  timeout: 'timeout',
  'memory-limit': 'memory',
  'output-limit': 'output',
}

/** A sandbox that needs no kernel. */
export function createSandbox(options: SandboxOptions = {}): Sandbox & { close(): Promise<void> } {
  const settings = settingsOf(options)
  const { timeout: seconds, maxOutput } = settings
  const pool = new Pool(settings)
  return {
    async run({ language, code, stdin = '' }) {
      if (!['python', 'javascript', 'typescript'].includes(language)) {
        throw new TypeError(`The sandbox runs python, javascript and typescript, not "${language}".`)
      }
      const result = await pool.run({ kind: 'program', language, programs: [code], stdin, seconds, maxOutput })
      const { stdout, stderr, message } = result
      const status = STATUSES[result.status] ?? 'error'
      // A program that was stopped from outside could not say why.
      const isExplained = status === 'ok' || stderr.includes(message.split(':')[0]!)
      return { status, stdout, stderr: isExplained ? stderr : `${stderr}${message}\n` }
    },
    close: () => pool.close(),
  }
}
