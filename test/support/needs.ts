// What some tests need beyond Node. They skip without it, except under `.ci/run`, where a skip fails.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { TestContext } from 'vitest'
import { findPython } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { findChromium, onPath } from './chromium.js'

type Skipper = Pick<TestContext, 'skip'>

const provided = process.env.RLVR_NO_SKIP === '1'

function need(test: Skipper, found: string | false | undefined, reason: string): string {
  if (found) return found
  if (provided) throw new Error(`This test may not skip here, but it ${reason}`)
  return test.skip(reason)
}

/** The interpreter that has PyTorch and the other peers. */
export const needPython = (test: Skipper): string =>
  need(test, findPython(), 'needs PyTorch: run `node scripts/python.js`')

let confines: boolean | undefined

/** A bubblewrap that can run Python here. */
export function needSandbox(test: Skipper): void {
  confines ??=
    spawnSync('bwrap', '--unshare-all --unshare-user --ro-bind / / --dev /dev python3 -V'.split(' ')).status === 0
  need(test, confines && 'bwrap', 'needs Linux, python3 and bubblewrap: run `apt install bubblewrap`')
}

/** Redis 6.2 or later, on the PATH. */
export function needRedis(test: Skipper): void {
  const runs = spawnSync('redis-server', ['--version']).status === 0
  need(test, runs && 'redis-server', 'needs Redis: run `apt install redis-server`')
}

/** `ps`, which slim container images leave out. */
export function needPs(test: Skipper): void {
  need(test, spawnSync('ps', ['-A']).status === 0 && 'ps', 'needs ps: run `apt install procps`')
}

/** llama.cpp's server, from the PATH or `RLVR_LLAMA_SERVER`. */
export function needLlamaServer(test: Skipper): string {
  const server = process.env.RLVR_LLAMA_SERVER ?? 'llama-server'
  const runs = spawnSync(server, ['--version']).status === 0
  return need(test, runs && server, "needs llama.cpp: install conda-forge's, and set RLVR_LLAMA_SERVER to llama-server")
}

/** Ollama, from the PATH or `RLVR_OLLAMA`. */
export function needOllama(test: Skipper): string {
  const program = process.env.RLVR_OLLAMA ?? 'ollama'
  const runs = spawnSync(program, ['--help']).status === 0
  return need(
    test,
    runs && program,
    "needs Ollama: install conda-forge's apart from llama.cpp, and set RLVR_OLLAMA to ollama",
  )
}

/** Chromium's executable, from the PATH or `RLVR_CHROMIUM`. */
export const needChromium = (test: Skipper): string =>
  need(test, findChromium(), 'needs Chromium: run `apt install chromium`, or set RLVR_CHROMIUM')

export const needFirefox = (test: Skipper): string =>
  need(test, onPath('firefox', 'firefox-esr'), 'needs Firefox: run `apt install firefox-esr`')

/** The folder of public data sets. */
export function needData(test: Skipper): string {
  const folder = process.env.RLVR_DATA ?? join(root, '../shared/data')
  return need(test, existsSync(folder) && folder, 'needs the public data sets: set RLVR_DATA to their folder')
}

/** A real model's name. It must be in the cache already, except under `.ci/run`, which downloads it. */
export function needModel(test: Skipper, name = 'HuggingFaceTB/SmolLM2-135M-Instruct'): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME = join(homedir(), '.cache') } = process.env
  const cache = HF_HUB_CACHE ?? join(HF_HOME ?? join(XDG_CACHE_HOME, 'huggingface'), 'hub')
  const cached = existsSync(join(cache, `models--${name.replace('/', '--')}`, 'snapshots'))
  return need(test, (provided || cached) && name, `needs ${name} in the Hugging Face cache: run \`npm start\``)
}
