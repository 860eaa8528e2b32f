// A newcomer's first two commands, with nothing cached and nothing beside the clone. It downloads the model again.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../../scripts/workspace.js'
import { scratch } from '../../support/scratch.js'
import { run, userEnv } from '../../support/shell.js'
import { readJson } from '../../support/tiny-run.js'

/** An empty home holds the caches of npm, pnpm, Hugging Face and our Python. Only npm's settings are kept. */
function newcomer(home: string): NodeJS.ProcessEnv {
  const cached = /^(RLVR_|XDG_|PNPM_|HF_HOME|HF_HUB_CACHE|npm_config_cache|PATH$)/
  const kept = Object.entries(userEnv).filter(([name]) => !cached.test(name))
  // npm puts this checkout's programs on the path.
  const PATH = process.env.PATH?.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':')
  return { npm_config_userconfig: join(homedir(), '.npmrc'), ...Object.fromEntries(kept), PATH, HOME: home }
}

test('in a fresh clone, npm start and npm test succeed and leave the tree clean', () => {
  const place = scratch()
  const [home, clone] = [join(place, 'home'), join(place, 'rlvr')]
  mkdirSync(home)
  run(place, 'git', 'clone', '--quiet', root, clone)

  for (const script of ['start', 'test']) {
    const { status } = spawnSync('npm', [script], { cwd: clone, env: newcomer(home), stdio: ['ignore', 2, 2] })
    expect(status, `npm ${script}`).toBe(0)
    expect(run(clone, 'git', 'status', '--porcelain'), `after npm ${script}`).toBe('')
  }
  const [folder] = readdirSync(join(clone, 'runs'))
  const { status, eval: scores } = readJson(clone, 'runs', folder, 'summary.json')
  expect(status).toBe('finished')
  expect(scores.after.strict).toBeGreaterThan(scores.before.strict)
})
