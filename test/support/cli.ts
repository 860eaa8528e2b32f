import { type ChildProcess, spawn } from 'node:child_process'
import { join } from 'node:path'
import { root } from '../../scripts/workspace.js'

export interface CliResult {
  code: number | null
  stdout: string
  stderr: string
  /** stdout, read as one JSON object a line. */
  // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
  lines(): any[]
}

/** Runs the built command. The promise also carries the process, for tests that send signals. */
export function rlvr(
  args: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<CliResult> & { child: ChildProcess } {
  const env = { ...process.env, ...options.env }
  const child = spawn(process.execPath, [join(root, 'core/cli/dist/bin.js'), ...args], { cwd: options.cwd, env })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      output[stream] += text
    })
  }
  const lines = () => output.stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))
  const result = new Promise<CliResult>((done) => child.on('close', (code) => done({ code, ...output, lines })))
  return Object.assign(result, { child })
}
