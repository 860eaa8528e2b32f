// Resolves and runs the `rlvr` commands of a sample.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { checkTrainable, loadPlan } from '@rlvr/cli'
import { expect } from 'vitest'
import { rlvr } from '../support/cli.js'
import { env, provide, smallFlags, write } from './project.js'

const TAKES_A_CONFIG = ['train', 'check', 'config', 'eval']
const LISTENS = ['ui', 'serve']

const text = { type: 'string' } as const

function parse(args: string[]) {
  const options = { model: text, data: text, engine: text, set: { ...text, multiple: true } } as const
  const { values } = parseArgs({ args, options, strict: false })
  const { model, data, engine, set } = values as { model?: string; data?: string; engine?: string; set?: string[] }
  return { target: args[1]?.startsWith('-') ? undefined : args[1], request: { model, data, engine, set } }
}

const usesARun = (args: string[]): boolean =>
  args.includes('--resume') ||
  args.includes('--from') ||
  (args[0] === 'eval' && !/^r1-zero$|\.config\.|#/.test(args[1] ?? ''))

/** Checks the config that the command names, with its `--set` flags. The quickstart stands for a run's stored config, and for a recipe. */
export async function resolveCommand(args: string[], cwd: string): Promise<void> {
  if (args[0] === 'init') write(join(cwd, 'rlvr.config.yaml'), 'plugins: [quickstart]')
  if (!TAKES_A_CONFIG.includes(args[0]!)) return
  const { target, request } = parse(args)
  checkTrainable(await loadPlan({ ...request, config: usesARun(args) ? 'quickstart' : target, cwd }))
}

function flagsToAdd(args: string[], cwd: string): string[] {
  const [command, target = '.'] = args
  const port = LISTENS.includes(command!) || args.includes('--ui') ? ['--port', '0'] : []
  // A run is small already, and a flag would make `rlvr eval` sample again where it need not.
  const isRun = command === 'eval' && existsSync(join(cwd, target, 'metrics.jsonl'))
  const sizes = TAKES_A_CONFIG.includes(command!) && !isRun ? smallFlags : []
  return [...port, ...sizes, ...(command === 'check' ? ['--tokens', '128'] : [])]
}

export async function runCommand(args: string[], cwd: string, more: NodeJS.ProcessEnv): Promise<void> {
  await provide(cwd, args.join(' '))
  const running = rlvr([...args, ...flagsToAdd(args, cwd)], { cwd, env: { ...env, ...more } })
  if (LISTENS.includes(args[0]!)) {
    for (const stream of [running.child.stdout!, running.child.stderr!]) {
      stream.on('data', (said: string) => said.includes('http://') && running.child.kill('SIGINT'))
    }
  }
  // `rlvr chat` reads until its input ends.
  running.child.stdin!.end('What is 12 + 7?\n')
  const { code, stderr } = await running
  // A model with random weights has faults to find.
  const expected = args[0] === 'check' && args.includes('--strict') ? 1 : 0
  expect(code, `rlvr ${args.join(' ')}\n${stderr}`).toBe(expected)
}
