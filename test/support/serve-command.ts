import { execFileSync } from 'node:child_process'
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
  return { url: JSON.parse(first[0]).url as string, pid: running.child.pid!, stop, ended: running }
}

/** A server and its engine's worker, with their resident memory. */
export function familyOf(server: number): { pid: number; mebibytes: number }[] {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n')
  return rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .flatMap(([pid, parent, kibibytes]) =>
      [pid, parent].includes(server) ? { pid: pid!, mebibytes: kibibytes! / 1024 } : [],
    )
}
