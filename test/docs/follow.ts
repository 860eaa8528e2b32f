// Follows a page from top to bottom, as a reader would, in a project of its own.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { checkTrainable, loadPlan, messageOf } from '@rlvr/cli'
import { transformSync } from 'esbuild'
import { tinyModel } from '../support/models.js'
import { served } from '../support/serve.js'
import { AGENTS_PAGE, bundle, writeShop } from '../support/shop.js'
import { runWithTransformersJs } from '../support/transformers-js.js'
import { resolveCommand, runCommand } from './commands.js'
import { type Sample, samplesOf } from './markdown.js'
import { env, newProject, provide, write } from './project.js'
import { checkFlags, checkTooling, commandsOf } from './shell.js'

export interface Depth {
  /** Runs the `rlvr` commands. Otherwise their flags are checked and their configs resolved. */
  commands: boolean
  /** An interpreter with PyTorch, for the Python samples and the engine. */
  python?: string
}

/** The pages whose commands `npm test` runs. The others' take too long, and are left to `npm run test:full`. */
export const FIRST_PAGES = [
  'README.md',
  'docs/tutorial.md',
  'docs/verifiers.md',
  'docs/rewards.md',
  'docs/losses.md',
  'docs/primitives.md',
]

const execute = (program: string, file: string, cwd: string) =>
  promisify(execFile)(program, [file], { cwd, env: { ...process.env, ...env } })

/** A file of the sample's own, since a page may give `rlvr.config.ts` twice and Node would keep the first. */
export const ownFile = ({ place, language }: Sample): string => `line-${place.split(':')[1]}.${language}`

const SERVED = 'http://127.0.0.1:8000/v1'

/** A client of `rlvr serve` gets a server of its own, on a free port. */
async function withServer(code: string): Promise<string> {
  if (!code.includes(SERVED)) return code
  const { url } = await served([tinyModel(), '--set', 'engine.threads=1'])
  return code.replaceAll(SERVED, url)
}

async function typescript(sample: Sample, cwd: string, { commands }: Depth): Promise<void> {
  const { code } = transformSync(await withServer(sample.code), { loader: 'ts' })
  const compiled = (name: string) => join(cwd, 'compiled', name.replace(/ts$/, 'js'))
  write(compiled(ownFile(sample)), code)
  if (sample.file) write(compiled(sample.file), code)
  if (/^export default defineConfig\(/m.test(sample.code)) return config(sample, cwd)
  // It loads what an earlier command has exported.
  if (code.includes('@huggingface/transformers')) return void (commands && (await runWithTransformersJs(code, cwd)))
  await provide(cwd, sample.code)
  await execute(process.execPath, compiled(ownFile(sample)), cwd)
}

async function config(sample: Sample, cwd: string): Promise<void> {
  // A bare list is a few entries of a config.
  const isList = sample.language === 'yaml' && /^- /m.test(sample.code) && !/^plugins:/m.test(sample.code)
  write(join(cwd, ownFile(sample)), isList ? `plugins:\n- r1-zero\n${sample.code}` : sample.code)
  checkTrainable(await loadPlan({ config: ownFile(sample), cwd }))
}

async function shell({ code, mark }: Sample, cwd: string, { commands, python }: Depth): Promise<void> {
  if (mark === 'usage') {
    for (const line of code.trim().split('\n')) await checkFlags(line.split(/\s+/).slice(1))
    return
  }
  let inClone = true
  for (const [program, ...args] of commandsOf(code, cwd)) {
    if (program === 'cd') inClone = false
    if (program !== 'rlvr') {
      if (inClone) checkTooling([program!, ...args])
      continue
    }
    await checkFlags(args)
    if (commands && !mark) await runCommand(args, cwd, { RLVR_PYTHON: python })
    else await resolveCommand(args, cwd)
  }
}

async function followSample(sample: Sample, cwd: string, depth: Depth): Promise<void> {
  const { language, code, file } = sample
  if (file) write(join(cwd, file), code)
  if (language === 'ts') await typescript(sample, cwd, depth)
  if (language === 'sh') await shell(sample, cwd, depth)
  if (language === 'yaml' || (language === 'json' && JSON.parse(code).plugins)) await config(sample, cwd)
  if (language === 'python' && depth.python) {
    await provide(cwd, code)
    write(join(cwd, 'sample.py'), code)
    await execute(depth.python, 'sample.py', cwd)
  }
}

export async function follow(page: string, depth: Depth, samples = samplesOf(page)): Promise<void> {
  const cwd = newProject()
  if (page === AGENTS_PAGE) {
    writeShop(cwd)
    write(join(cwd, 'compiled/shop/agent.js'), bundle(join(cwd, 'shop/agent.ts')))
  }
  for (const sample of samples) {
    await followSample(sample, cwd, depth).catch((error: unknown) => {
      throw new Error(`${sample.place}: ${messageOf(error)}`, { cause: error })
    })
  }
}
