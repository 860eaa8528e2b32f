import { execFile, execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { root } from '../../scripts/workspace.js'

/** Runs calls in test/python/reference.py. Python takes seconds to start, so one call carries many. */
// biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
export async function askPython(python: string, calls: ({ call: string } & Record<string, unknown>)[]): Promise<any[]> {
  // Other tests run meanwhile, and PyTorch's threads crawl when they must share cores.
  const env = { ...process.env, OMP_NUM_THREADS: '1' }
  const running = promisify(execFile)(python, [join(root, 'test/python/reference.py')], { env, maxBuffer: 2 ** 28 })
  running.child.stdin!.end(JSON.stringify(calls))
  return JSON.parse((await running).stdout)
}

/** A model's chat template, as TRL ships it. */
export function publishedTemplate(python: string, name: string): string {
  const code = "from importlib.util import find_spec; print(find_spec('trl').origin)"
  const folder = dirname(execFileSync(python, ['-c', code], { encoding: 'utf8' }).trim())
  return readFileSync(join(folder, 'chat_templates', `${name}.jinja`), 'utf8')
}
