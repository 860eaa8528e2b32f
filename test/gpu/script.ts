import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { root } from '../../scripts/workspace.js'
import type { Check } from './check.js'

/** Runs a script that must succeed. Its last line of output is a JSON object, which becomes the check's figures. */
export async function figuresOf(check: Check, program: string, script: string, args: string[]) {
  const child = spawn(program, [join(root, script), ...args], { stdio: ['ignore', 'pipe', 'inherit'] })
  const [output, [code, signal]] = await Promise.all([text(child.stdout), once(child, 'close')])
  const last = output.trim().split('\n').at(-1)!
  if (code === 0 || last.startsWith('{')) Object.assign(check.figures, JSON.parse(last))
  assert.equal(code, 0, `${script} ended with ${signal ?? `exit code ${code}`}. The part's log has its output.`)
}
