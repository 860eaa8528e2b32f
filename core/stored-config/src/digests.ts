// Digests of the weights, data and code behind a run, by which a resume knows them wherever they lie.
import { createHash } from 'node:crypto'
import { createReadStream, existsSync } from 'node:fs'
import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { InputError, type Instance, type Model, type Plan } from '@rlvr/core'
import { type Digests, type Input, type Row, type RunConfig, readRunFile, replaceText } from '@rlvr/run'
import { storedConfig } from './folders.js'

/** From this size on, a file's digest is kept for as long as the file is untouched. */
const LARGE_BYTES = 32n << 20n
const MODEL_FILES = [
  ...['config', 'generation_config', 'tokenizer_config', 'special_tokens_map'].map((name) => `${name}.json`),
  'chat_template.jinja',
]

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex')

/** Text counts without its carriage returns, which a checkout may add. */
async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256')
  let isText: boolean | undefined
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
    isText ??= !chunk.includes(0)
    hash.update(
      isText && chunk.includes('\r') ? Buffer.from(chunk.toString('latin1').replaceAll('\r', ''), 'latin1') : chunk,
    )
  }
  return hash.digest('hex')
}

export async function digestOfFile(path: string): Promise<string> {
  const { dev, ino, size, mtimeNs, ctimeNs } = await stat(path, { bigint: true })
  if (size < LARGE_BYTES) return hashOf(path)
  // The Hub's cache names weights after their SHA-256, which the download checked.
  const blob = /[\\/]blobs[\\/]([0-9a-f]{64})$/.exec(await realpath(path))?.[1]
  if (blob && path.endsWith('.safetensors')) return blob
  // Any write changes the ctime, and no program can set that back.
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
  const note = join(cache, 'rlvr/digests', sha256([dev, ino, size, mtimeNs, ctimeNs].join()))
  if (existsSync(note)) return readFile(note, 'utf8')
  const digest = await hashOf(path)
  await replaceText(note, digest).catch(() => {})
  return digest
}

async function digestsIn(folder: string, names: string[]): Promise<Digests[string]> {
  const found = names.filter((name) => existsSync(join(folder, name)))
  return Object.fromEntries(
    await Promise.all(found.map(async (name) => [name, await digestOfFile(join(folder, name))])),
  )
}

function modelIn(folder: string, weights: string[]): Promise<Digests[string]> {
  const tokenizer = existsSync(join(folder, 'tokenizer.json')) ? ['tokenizer.json'] : ['vocab.json', 'merges.txt']
  return digestsIn(folder, [...weights, ...MODEL_FILES, ...tokenizer])
}

/** None, for a model whose weights are not on this machine. An engine that needs them has said so already. */
async function weightFiles(model: Model): Promise<string[]> {
  try {
    return [...new Set(Object.values(await model.weights()).map(({ file }) => file))]
  } catch {
    return []
  }
}

/** Of the files that a loaded model came from, in a folder or in the Hub's cache. */
export async function digestsOfModel(model: Model): Promise<Digests[string]> {
  const files = await weightFiles(model)
  return files[0] === undefined
    ? {}
    : modelIn(
        dirname(files[0]),
        files.map((file) => basename(file)),
      )
}

/** Undefined unless the model is in the Hub's cache. */
export async function commitOf(model: Model): Promise<string | undefined> {
  const [file] = await weightFiles(model)
  return !file || isAbsolute(model.name) ? undefined : /[\\/]snapshots[\\/]([0-9a-f]{40})[\\/]/.exec(file)?.[1]
}

/** How to get back the Hub model that a run had, as a sentence to append. */
export const howToPin = ({ modelCommit }: RunConfig): string =>
  modelCommit ? ` To use the same revision as the run, add --set model.revision=${modelCommit}.` : ''

/** Undefined for a path that may as well be one that its plugin writes to. */
async function digestsOfInput(
  { plugin }: Instance,
  option: string,
  path: string,
): Promise<Digests[string] | undefined> {
  if ((await stat(path)).isFile()) {
    const isRead = plugin.provides?.includes('dataset') || option === 'database'
    return isRead ? digestsIn(dirname(path), [basename(path)]) : undefined
  }
  if (plugin.provides?.includes('model')) {
    const names = await readdir(path)
    const shards = Object.values(Object(readRunFile<Row>(join(path, 'model.safetensors.index.json'))?.weight_map))
    return modelIn(
      path,
      names.includes('model.safetensors') ? ['model.safetensors'] : names.filter((name) => shards.includes(name)),
    )
  }
  const adapter = option === 'adapter' ? readRunFile<Row>(join(path, 'adapter_config.json')) : undefined
  if (!adapter) return undefined
  const { base_model_name_or_path: _, ...settings } = adapter
  return {
    ...(await digestsIn(path, ['adapter_model.safetensors'])),
    'adapter_config.json': sha256(JSON.stringify(settings)),
  }
}

/** For each stage. What cannot be read is left out, since its own plugin will report it. */
export async function digestsOf(plan: Plan, inputs: Record<string, Input>[]): Promise<Digests[]> {
  const all: Digests[] = []
  for (const [at, { instances }] of plan.stages.entries()) {
    const digests: Digests = { ...(await plan.digestCode?.(instances)) }
    for (const [name, { path }] of Object.entries(inputs[at]!)) {
      const [id, option] = name.split('.')
      const found = await digestsOfInput(instances.find((one) => one.id === id)!, option!, path).catch(() => undefined)
      if (found) digests[name] = found
    }
    all.push(digests)
  }
  return all
}

/** The names of the files that differ. One that was only renamed does not. */
export function changedFiles(old: Digests[string], next: Digests[string]): string[] {
  const missingFrom = (one: Digests[string], other: Digests[string]): string[] =>
    Object.keys(one).filter((name) => !Object.values(other).includes(one[name]!))
  const changed = missingFrom(next, old)
  return changed.length > 0 ? changed : missingFrom(old, next)
}

/** Refuses other base weights than a run was trained on. If the user chose them, `warn` hears of it instead. */
export async function checkBase(run: string | undefined, model: Model, warn?: (text: string) => void): Promise<void> {
  const config = run === undefined ? undefined : storedConfig(run)
  const old = config?.digests?.at(-1)?.['model.name']
  const files = old ? changedFiles(old, await digestsOfModel(model)) : []
  if (files.length === 0) return
  const text = `${model.name} is not the base model that ${run} was trained on: it differs in ${files.join(', ')}.`
  if (!warn) throw new InputError(`${text} Restore it, or name the model to use with --model.${howToPin(config!)}`)
  warn(text)
}
