// Commands as a user would run them, outside this repository.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root } from '../../scripts/workspace.js'
import { scratch } from './scratch.js'

// A user's shell has none of what this test run's own npm and vitest have set, but keeps their npm settings.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|INIT_CWD|NODE_ENV|NODE_PATH|npm_(?!config_(registry|cache|userconfig)))/.test(name),
  ),
)

export const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' })

/** A new project that has installed this repository's last commit from git. */
export function gitInstall(...more: string[]) {
  const project = join(scratch(), 'project')
  mkdirSync(project)
  writeFileSync(join(project, 'package.json'), '{ "type": "module", "private": true }')
  const commit = run(root, 'git', 'rev-parse', 'HEAD').trim()
  run(project, 'npm', 'install', `git+${pathToFileURL(root).href.replace(/\/$/, '')}#${commit}`, ...more)
  return { project, rlvr: (...args: string[]) => run(project, 'npx', '--no', '--', 'rlvr', ...args) }
}
