// The environment variables of Hugging Face's own clients, which models and data sets both follow.

import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { InputError } from '@rlvr/contracts'

export interface HubSettings {
  home: string
  /** Where models are cached. */
  cache: string
  endpoint: URL
  token: string | undefined
  /** The variable or the file that the token is read from. */
  tokenSource: string
  /** The variable that forbids the network, if one does. */
  offline: string | undefined
  symlinks: boolean
  progress: boolean
  /** Milliseconds to wait for a file's description. */
  askTimeout: number
  /** Milliseconds that a download may go without a byte. */
  stallTimeout: number
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, () => homedir())

const isOn = (name: string): boolean => /^(1|on|yes|true)$/i.test(process.env[name] ?? '')

function pathIn(name: string): string | undefined {
  const value = process.env[name]?.replace(/\$\{?(\w+)\}?/g, (text, other: string) => process.env[other] ?? text)
  return value ? resolve(expandHome(value)) : undefined
}

function millisecondsIn(name: string, seconds: number): number {
  const given = Number(process.env[name])
  // A longer timer overflows, and fires at once.
  return Math.min(Math.ceil((given > 0 ? given : seconds) * 1000), 2 ** 31 - 1)
}

function readEndpoint(): URL {
  const text = process.env.HF_ENDPOINT || 'https://huggingface.co'
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new InputError('HF_ENDPOINT must be an address that starts with https:// or http://.')
  }
  return new URL(text.replace(/\/*$/, '/'))
}

async function readToken(home: string): Promise<Pick<HubSettings, 'token' | 'tokenSource'>> {
  const variable = ['HF_TOKEN', 'HUGGING_FACE_HUB_TOKEN'].find((name) => process.env[name])
  const tokenSource = variable ?? pathIn('HF_TOKEN_PATH') ?? join(home, 'token')
  if (isOn('HF_HUB_DISABLE_IMPLICIT_TOKEN')) return { token: undefined, tokenSource }
  const text = variable ? process.env[variable]! : await readFile(tokenSource, 'utf8').catch(() => '')
  return { token: text.replace(/\s/g, '') || undefined, tokenSource }
}

export async function readHubSettings(kind: 'model' | 'dataset'): Promise<HubSettings> {
  const home = pathIn('HF_HOME') ?? join(pathIn('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'huggingface')
  return {
    home,
    cache: pathIn('HF_HUB_CACHE') ?? pathIn('HUGGINGFACE_HUB_CACHE') ?? join(home, 'hub'),
    endpoint: readEndpoint(),
    ...(await readToken(home)),
    offline: ['HF_HUB_OFFLINE', kind === 'model' ? 'TRANSFORMERS_OFFLINE' : 'HF_DATASETS_OFFLINE'].find(isOn),
    symlinks: !isOn('HF_HUB_DISABLE_SYMLINKS'),
    progress: !isOn('HF_HUB_DISABLE_PROGRESS_BARS'),
    askTimeout: millisecondsIn('HF_HUB_ETAG_TIMEOUT', 10),
    stallTimeout: millisecondsIn('HF_HUB_DOWNLOAD_TIMEOUT', 30),
  }
}
