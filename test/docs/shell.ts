// Reads the commands of a shell sample, and checks them without running them.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { filesBelow, packageFolders, root } from '../../scripts/workspace.js'
import { rlvr } from '../support/cli.js'
import { read } from './markdown.js'

/** Other people's programs, of which there is nothing to check here. */
const FOREIGN = [
  'cd',
  'cp',
  'curl',
  'git',
  'mkdir',
  'openssl',
  'redis-server',
  'vllm',
  'jupyter',
  'pip',
  'ollama',
  'llama-server',
]

/** Bash does the quoting and writes the sample's files. Programs are only recorded, and an unknown one is an error. */
export function commandsOf(code: string, cwd: string): string[][] {
  const recorders = ['rlvr', 'npm', 'npx', 'node', ...FOREIGN].map(
    (name) => `${name}() { printf '%s\\0' ${name} "$@" $'\\1' >&3; }`,
  )
  const script = ['exec 3>&1 1>&2', 'set -e', 'PATH=/nowhere', 'cat() { command -p cat; }', ...recorders, code, 'wait']
  const recorded = execFileSync('bash', ['-c', script.join('\n')], { cwd, encoding: 'utf8', stdio: 'pipe' })
  return recorded
    .split('\0\x01\0')
    .slice(0, -1)
    .map((command) => command.replace(/^(npm\0run\0-s\0rlvr\0--|npx\0rlvr)\0/, 'rlvr\0').split('\0'))
}

const helps = new Map<string, Promise<string>>()

function help(...words: string[]): Promise<string> {
  const name = words.join(' ')
  const asked = helps.get(name) ?? rlvr([...words, '--help']).then(({ stdout }) => stdout)
  helps.set(name, asked)
  return asked
}

/** The command must exist, and its help must list each flag. */
export async function checkFlags(args: string[]): Promise<void> {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  const words: string[] = []
  for (const word of own) {
    if (!/^[a-z]+$/.test(word) || !(await help(...words)).includes('\nCommands:')) break
    expect(await help(...words), `rlvr has no command "${word}"`).toMatch(new RegExp(`^  ${word}\\b`, 'm'))
    words.push(word)
  }
  const flags = own.flatMap((word) => /^\[?(--[a-z-]+)/.exec(word)?.[1] ?? [])
  if (flags.length === 0) return
  const listed = (await help(...words)).match(/--[a-z-]+/g) ?? []
  for (const flag of flags) expect(listed, `rlvr ${words.join(' ')} has no flag ${flag}`).toContain(flag)
}

const testFiles = ['test', ...packageFolders().map((folder) => join(folder, 'test'))].flatMap((folder) =>
  filesBelow(join(root, folder)).flatMap((file) => (file.endsWith('.test.ts') ? join(folder, file) : [])),
)

/** The repository's own scripts, benchmarks and tests must exist. */
export function checkTooling([program, ...args]: string[]): void {
  const [first, second, third] = args.filter((arg) => !arg.startsWith('-'))
  if (program === 'node' && /^(scripts|docs)\//.test(first!)) expect(existsSync(join(root, first!)), first).toBe(true)
  if (program === 'npm' && first === 'run') {
    expect(Object.keys(JSON.parse(read('package.json')).scripts)).toContain(second)
    const benchmarks = readdirSync(join(root, 'test/bench')).map((file) => file.replace(/\.[jt]s$/, ''))
    if (second === 'bench') expect(benchmarks).toContain(third)
  }
  if (program === 'npx' && first === 'vitest') {
    const filter = args.slice(2).find((arg, at, all) => !arg.startsWith('-') && all[at - 1] !== '--project')
    expect(testFiles.join('\n')).toContain(filter)
  }
}
