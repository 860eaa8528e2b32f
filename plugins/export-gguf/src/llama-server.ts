// Starts llama.cpp's server on a GGUF, where only this process can use it.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { InputError } from '@rlvr/core'
import { HttpClient } from '@rlvr/http'

const START_SECONDS = 300
const REPLY_SECONDS = 600

export interface LlamaServer {
  url: string
  key: string
  post<Reply>(path: string, json: object): Promise<Reply>
  close(): Promise<void>
}

/** Undefined if the PATH has no llama-server and `RLVR_LLAMA_SERVER` names none. */
export async function startLlamaServer(
  file: string,
  flags: string[] = [],
  signal?: AbortSignal,
): Promise<LlamaServer | undefined> {
  const named = process.env.RLVR_LLAMA_SERVER
  const key = randomUUID()
  // The user's own settings could change the template, the sampling or who may connect.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LLAMA_'))
  const args = ['--model', file, '--host', '127.0.0.1', '--port', '0', '--offline', '--no-webui', '--jinja', ...flags]
  const child = spawn(named || 'llama-server', args, {
    env: { ...Object.fromEntries(inherited), LLAMA_API_KEY: key },
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const client = new HttpClient({ headers: { authorization: `Bearer ${key}` }, secrets: [key] })
  const closed = new Promise((resolve) => child.on('close', resolve))
  const kill = (): void => void child.kill('SIGKILL')
  process.on('exit', kill)
  signal?.addEventListener('abort', kill)
  async function close(): Promise<void> {
    kill()
    process.off('exit', kill)
    signal?.removeEventListener('abort', kill)
    await Promise.all([closed, client.close()])
  }

  let log = ''
  let failure: NodeJS.ErrnoException | undefined
  const deadline = setTimeout(kill, 1000 * START_SECONDS)
  const url = await new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => {
      failure = error
    })
    child.stderr.setEncoding('utf8').on('data', (more: string) => {
      log = (log + more).slice(-2000 - more.length)
      const [, address] = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log) ?? []
      if (address) resolve(address)
    })
    closed.then(() => resolve(undefined))
  })
  clearTimeout(deadline)
  if (!url) {
    await close()
    signal?.throwIfAborted()
    if (failure?.code === 'ENOENT' && !named) return undefined
    if (failure) throw new InputError(`llama-server cannot be run: ${failure.message}. Check RLVR_LLAMA_SERVER.`)
    throw new Error(
      `llama-server did not load ${file}. Update it, or take it off the PATH to check without it. It said:\n${log.slice(-1000)}`,
    )
  }
  return {
    url,
    key,
    close,
    async post<Reply>(path: string, json: object) {
      const reply = await client.send(url + path, { json, seconds: REPLY_SECONDS, signal })
      if (reply.error) throw new Error(`llama-server refused ${path}: ${reply.error.message}`)
      return reply.json as Reply
    },
  }
}
