// Commands as a user would run them, outside this repository.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root } from '../../scripts/workspace.js'
import { scratch } from './scratch.js'

// A user's shell has none of what this test run's own npm and vitest have set, but keeps their npm settings.
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|INIT_CWD|NODE_ENV|NODE_PATH|npm_(?!config_(registry|cache|userconfig)))/.test(name),
  ),
)

export function run(cwd: string, command: string, ...args: string[]): string {
  try {
    return execFileSync(command, args, { cwd, env: userEnv, encoding: 'utf8', stdio: 'pipe' })
  } catch (error) {
    // The compiler and test runners explain themselves on stdout.
    const { message, stdout } = error as Error & { stdout?: string }
    throw new Error(`${message}\n${stdout ?? ''}`)
  }
}

export const jsonLines = (output: string) =>
  output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** Packs those packages, or all, into `folder`, and returns the tarballs' paths. */
export const pack = (folder: string, ...names: string[]): string[] =>
  run(root, process.execPath, 'scripts/pack.js', '--out', folder, ...names)
    .trim()
    .split('\n')

/** Runs a program that the project in `folder` has installed. */
export const npx = (folder: string, ...args: string[]): string => run(folder, 'npx', '--no', '--', ...args)

/** A new project that has run `npm install` with these arguments. */
export function projectWith(...args: string[]) {
  const project = join(scratch(), 'project')
  mkdirSync(project)
  writeFileSync(join(project, 'package.json'), '{ "type": "module", "private": true }')
  run(project, 'npm', 'install', ...args)
  return { project, rlvr: (...args: string[]) => npx(project, 'rlvr', ...args) }
}

/** This repository's last commit, as `npm install` takes it. */
export const gitAddress = (): string =>
  `git+${pathToFileURL(root).href.replace(/\/$/, '')}#${run(root, 'git', 'rev-parse', 'HEAD').trim()}`

/** A new project that has installed this repository from git. */
export const gitInstall = (...more: string[]) => projectWith('--allow-git=root', gitAddress(), ...more)
