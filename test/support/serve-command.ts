import { once } from 'node:events'
import { type CliResult, rlvr } from './cli.js'

/** Runs `rlvr serve` on a free port, and waits until it answers. */
export async function startServe(args: string[], options?: Parameters<typeof rlvr>[1]) {
  const running = rlvr(['serve', ...args, '--port', '0', '--json'], options)
  const first = await Promise.race([once(running.child.stdout!, 'data'), running])
  if (!Array.isArray(first)) throw new Error(`rlvr serve ended with ${first.code}: ${first.stderr}`)
  function stop(signal: NodeJS.Signals = 'SIGINT'): Promise<CliResult> {
    if (!running.child.killed) running.child.kill(signal)
    return running
  }
  return { url: JSON.parse(first[0]).url as string, pid: running.child.pid!, stop }
}
