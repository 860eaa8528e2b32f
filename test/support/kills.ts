// Kills a run again and again, and resumes it each time.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { rlvr } from './cli.js'

/** Decides, from the run folder, whether the moment has come. */
export type Moment = (run: string) => boolean

const names = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

export const stepsIn = (run: string): number =>
  existsSync(join(run, 'metrics.jsonl')) ? readFileSync(join(run, 'metrics.jsonl'), 'utf8').split('\n').length - 1 : 0

export const whileLoading: Moment = (run) => existsSync(join(run, 'config.json'))
export const afterStep =
  (step: number): Moment =>
  (run) =>
    stepsIn(run) >= step
export const whileSaving =
  (from: number): Moment =>
  (run) =>
    names(join(run, 'checkpoints')).some((name) => Number(/^\.step-(\d+)\.\w+\.partial$/.exec(name)?.[1]) >= from)

/** Starts or resumes the run in `out`, and sends `signal` at `delay` ms past the moment. */
export async function cutShort(
  cwd: string,
  out: string,
  moment: Moment,
  delay = 0,
  signal: NodeJS.Signals = 'SIGKILL',
) {
  const running = rlvr(['train', '--resume', '--out', out], { cwd })
  const { child } = running
  const isAlive = () => child.exitCode === null && child.signalCode === null
  while (isAlive() && !moment(join(cwd, out))) await setTimeout(1)
  if (delay > 0) await setTimeout(delay)
  child.kill(signal)
  return { ...(await running), signal: child.signalCode, pid: child.pid }
}
