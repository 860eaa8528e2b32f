// Stops training when scoring fails too often. Commands that only grade, such as `verify`, are never stopped.
import { InputError, type PluginContext, printable, type Task } from '@rlvr/core'
import type { Run } from '@rlvr/grading'

/** One group: its failures, and its size. */
type Tally = [failed: number, episodes: number]

export interface Monitor {
  record(task: Task, episodes: number, failures: string[]): void
  /** Wraps `run`, so that a verifier that always hangs stops the run without waiting out a whole step's deadlines. */
  watch(run: Run): Run
}

const WINDOW_GROUPS = 64
// A few bad rows that happen to come first should not end a run.
const MIN_FAILING_GROUPS = 8
const MIN_DEAD_GROUPS = 3
const MAX_HANGS_IN_A_ROW = 16
const MAX_WARNINGS = 5

const scoringFailed = (message: string): Error => Object.assign(new Error(message), { code: 'scoring-failed' })

export function createMonitor(ctx: PluginContext, maxFailures: number): Monitor {
  /** A sorted list for each round of sampling, since groups finish in any order within one. */
  let recent: Tally[][] = []
  let round: Tally[] = []
  let causes = new Map<string, { count: number; task: string }>()
  const warned = new Set<string>()
  let training = false
  let hangs = 0

  const fix = `Run "rlvr check" to look into it, or raise ${ctx.id}.maxFailures.`
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { version: 1, recent: [...recent] }
  })
  ctx.on('restore', (state) => {
    const saved = state[ctx.id] as { version: number; recent: Tally[][] } | undefined
    if (saved && saved.version > 1) {
      throw new InputError(`its saved state has version ${saved.version}, and this reads version 1. Update rlvr.`)
    }
    recent = [...(saved?.recent ?? [])]
  })
  for (const hook of ['runStart', 'stageStart'] as const) {
    ctx.on(hook, () => {
      training = true
    })
  }
  ctx.on('reward', () => {
    const [seen, tallies] = [causes, round]
    ;[causes, round] = [new Map(), []]
    if (tallies.length > 0) recent.push(tallies.sort(([a, x], [b, y]) => a - b || x - y))
    while (recent.slice(1).flat().length >= WINDOW_GROUPS) recent.shift()
    const [failed, episodes] = add(recent.flat())
    const failing = recent.flat().filter(([failed]) => failed > 0).length
    const enough = failing >= (failed === episodes ? MIN_DEAD_GROUPS : MIN_FAILING_GROUPS)
    if (seen.size === 0 || !enough || failed <= maxFailures * episodes) return
    const [cause, { task }] = [...seen].sort(([, a], [, b]) => b.count - a.count)[0]!
    const summary = `${failed} of the last ${episodes} episodes were unscorable or made the scoring fail`
    throw scoringFailed(printable(`${summary}. The most common cause, seen on task ${task}, is "${cause}". ${fix}`))
  })

  return {
    record(task, episodes, failures) {
      if (training) round.push([failures.length, episodes])
      for (const cause of failures) {
        if (training) causes.set(cause, { count: (causes.get(cause)?.count ?? 0) + 1, task: task.id })
        if (warned.has(cause) || warned.size >= MAX_WARNINGS) continue
        warned.add(cause)
        ctx.log.warn(printable(`Task ${task.id}: ${cause}`))
      }
    },
    watch:
      (run) =>
      async <Result>(...call: Parameters<Run>) => {
        const [[job], outcome] = [call, await run<Result>(...call)]
        hangs = outcome.fault?.kind === 'timeout' ? hangs + 1 : 0
        if (!training || maxFailures >= 1 || hangs < MAX_HANGS_IN_A_ROW) return outcome
        throw scoringFailed(
          `${ctx.id}: ${hangs} calls in a row failed, the last when the ${job.target} ${outcome.fault!.message}. ` +
            `If it is only slow, raise ${ctx.id}.timeout.`,
        )
      },
  }
}

const add = (tallies: Tally[]): Tally => tallies.reduce(([a, b], [failed, size]) => [a + failed, b + size], [0, 0])
