// Runs an agent as a program: the task goes to its stdin, and its stdout is the reply.
import { once } from 'node:events'
import { codeOf, InputError, messageOf, type PluginContext } from '@rlvr/core'
import spawn from 'cross-spawn'
import type { AgentInput, Launch } from './agent.js'
import { killTree, startReaper } from './processes.js'

const MAX_OUTPUT = 2 ** 20
/** Of the end of stderr. */
const KEPT_ERRORS = 8000
/** `EX_TEMPFAIL` of sysexits.h: something that the agent needs is down. */
const UNAVAILABLE = 75

function variablesFor({ baseURL, apiKey, seed }: AgentInput): NodeJS.ProcessEnv {
  const direct = [process.env.no_proxy ?? process.env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',')
  return {
    // The Agents SDK would upload every episode to OpenAI.
    OPENAI_AGENTS_DISABLE_TRACING: '1',
    ...process.env,
    OPENAI_BASE_URL: baseURL,
    OPENAI_API_BASE: baseURL,
    OPENAI_API_KEY: apiKey,
    RLVR_SEED: String(seed),
    NO_PROXY: direct,
    no_proxy: direct,
  }
}

/** Python ends a traceback with the error, and Node has a stack and its version after it. */
function gistOf(errors: string): string {
  const lines = errors.split('\n').filter((line) => line.trim())
  return (lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.at(-1) ?? '').trim()
}

export function commandLauncher([program, ...args]: readonly string[], ctx: PluginContext): Launch {
  const cwd = ctx.baseOf('command')
  const reaper = startReaper()
  ctx.onDispose(reaper.close)

  return (input) => {
    const child = spawn(program!, args, {
      cwd,
      env: variablesFor(input),
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    const tree = child.pid ? { pid: child.pid, mark: input.apiKey } : undefined
    if (tree) reaper.watch(tree)
    let killing: Promise<void> | undefined
    const stop = (): Promise<void> | undefined => (killing ??= tree && killTree(tree).then(() => reaper.forget(tree)))

    let [reply, errors] = ['', '']
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      if (reply.length <= MAX_OUTPUT) reply += text
      if (reply.length > MAX_OUTPUT) void stop()
    })
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-KEPT_ERRORS)
    })
    // An agent need not read its task.
    child.stdin?.on('error', () => {}).end(`${JSON.stringify(input.task)}\n`)
    // What it leaves running would hold its pipes open.
    child.once('exit', stop)

    async function output(): Promise<string> {
      const [code, signal] = await once(child, 'close').catch((error: unknown) => {
        if (!['ENOENT', 'EACCES'].includes(codeOf(error) ?? '')) throw error
        throw new InputError(
          `${ctx.id}.command cannot run "${program}" in ${cwd} (${messageOf(error)}). Give the program and each argument as an item of the list.`,
          { code: 'no-agent' },
        )
      })
      if (reply.length > MAX_OUTPUT) throw new Error(`the agent printed over ${MAX_OUTPUT} characters`)
      if (code === 0) return reply.replace(/\r?\n$/, '')
      const gist = gistOf(errors)
      const message = `the agent ${signal ? `was ended by ${signal}` : `exited with code ${code}`}${gist && `: ${gist}`}`
      throw Object.assign(new Error(message), code === UNAVAILABLE && { status: 503 })
    }
    return { output: output(), stop }
  }
}
