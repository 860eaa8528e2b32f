// An Ollama server for one test, with a home of its own and no cloud.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { onTestFinished, type TestContext } from 'vitest'
import { needOllama } from './needs.js'
import { freePort } from './ports.js'
import { scratch } from './scratch.js'

export async function startOllama(context: TestContext, slots = 1) {
  const [program, home, host] = [needOllama(context), scratch(), `127.0.0.1:${await freePort()}`]
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' }
  const own = { OLLAMA_NUM_PARALLEL: `${slots}`, OLLAMA_MAX_LOADED_MODELS: '1' }
  const server = spawn(program, ['serve'], { env: { ...env, ...own }, stdio: 'ignore' })
  const closed = once(server, 'close')
  // On this signal it ends its runners too.
  onTestFinished(async () => void (server.kill('SIGTERM') && (await closed)))
  while (!(await fetch(`http://${host}/api/version`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`ollama serve exited with ${server.exitCode}.`)
    await sleep(100)
  }

  async function command(args: string[], cwd?: string): Promise<string> {
    const running = promisify(execFile)(program, args, { env, cwd })
    running.child.stdin!.end()
    return (await running).stdout
  }
  return {
    command,
    create: (name: string, folder: string) => command(['create', name, '-f', 'Modelfile'], folder),
    // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
    async post(path: string, body: object): Promise<any> {
      const reply = await fetch(`http://${host}${path}`, {
        method: 'POST',
        body: JSON.stringify({ stream: false, ...body }),
      })
      if (!reply.ok) throw new Error(`Ollama refused ${path}: ${await reply.text()}`)
      return reply.json()
    },
  }
}
