// llama.cpp's benchmark of batched decoding, from conda-forge's build.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { InputError } from '@rlvr/core'
import { say } from '../harness/measure.js'

const BENCH = 'llama-batched-bench'
const INSTALLERS = ['micromamba', 'mamba', 'conda']
const home = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'rlvr', 'llama.cpp')

export interface Decode {
  gguf: string
  /** Keeps the cache in fp32. */
  isExact: boolean
  threads: number
  batch: number
  promptTokens: number
  replyTokens: number
  sharesPrompt: boolean
}

export interface Timing {
  seconds: number
  promptSeconds: number
}

/** The folder of llama.cpp's programs, which are installed first if none is given. */
export function ensureLlamaCpp(given: string | undefined): string {
  const folder = given ?? join(home, 'bin')
  if (existsSync(join(folder, BENCH))) return folder
  if (given) throw new InputError(`${given} holds no ${BENCH}. Give --llama-cpp the folder of llama.cpp's programs.`)
  const installer = INSTALLERS.find((program) => spawnSync(program, ['--version']).status === 0)
  if (!installer) throw new InputError('llama.cpp is missing. Install micromamba, or name its folder with --llama-cpp.')
  const channel = ['--override-channels', '--channel', 'conda-forge']
  execFileSync(installer, ['create', '--yes', '--quiet', '--prefix', home, ...channel, 'llama.cpp=*=cpu*'], {
    stdio: ['ignore', 2, 2],
  })
  return folder
}

function call(folder: string, program: string, args: (string | number)[]): string {
  const { status, stdout, stderr, error } = spawnSync(join(folder, program), args.map(String), { encoding: 'utf8' })
  if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr.slice(-2000)}`)
  return `${stdout}\n${stderr}`
}

export const versionOf = (folder: string): string | undefined =>
  /version: (.*)/.exec(call(folder, BENCH, ['--version']))?.[1]

export function decode(folder: string, job: Decode, settings: string[]): Timing {
  const { batch, promptTokens, replyTokens, threads } = job
  const args = [
    ...['--model', job.gguf, '--threads', threads, '--threads-batch', threads, '--gpu-layers', 0],
    ...['--ctx-size', batch * (promptTokens + replyTokens), '--output-format', 'jsonl'],
    // The first, short run warms up. The prompt's pass gives a reply's first token, so the rest take one step fewer.
    ...['-npl', batch, '-npp', promptTokens, '-ntg', `1,${replyTokens - 1}`],
    ...(job.sharesPrompt ? ['-pps'] : []),
    ...settings.flatMap((setting) => setting.split(' ')),
  ]
  // It prints from another thread, and sometimes exits before its last line is out.
  for (let tries = 0; tries < 10; tries++) {
    const row = call(folder, BENCH, args).match(/^\{.*"t_pp".*\}$/gm)?.[1]
    if (!row) continue
    const { t, t_pp } = JSON.parse(row)
    return { seconds: t, promptSeconds: t_pp }
  }
  throw new Error(`This printed no timing: ${BENCH} ${args.join(' ')}`)
}

/** Tries each alternative in turn, and keeps it if it is faster. */
export function fastestSettings(folder: string, job: Decode): string[] {
  const choices = [
    ['--flash-attn off', '--flash-attn on'],
    // Below 32 rows llama.cpp uses its own kernels, which often beat the BLAS library that it was built with.
    ['--ubatch-size 512', '--ubatch-size 16'],
    ['--no-kv-unified', '--kv-unified'],
    (job.isExact ? ['f32'] : ['f16', 'f32']).map((type) => `--cache-type-k ${type} --cache-type-v ${type}`),
  ]
  const attempt = (settings: string[]): { settings: string[]; seconds: number } => {
    const { seconds } = decode(folder, job, settings)
    say(`llama.cpp ${settings.join(' ')}: ${seconds.toFixed(2)} s`)
    return { settings, seconds }
  }
  let best = attempt(choices.map(([first]) => first!))
  for (const [at, [, ...others]] of choices.entries()) {
    for (const other of others) {
      const tried = attempt(best.settings.with(at, other))
      if (tried.seconds < best.seconds) best = tried
    }
  }
  return best.settings
}
