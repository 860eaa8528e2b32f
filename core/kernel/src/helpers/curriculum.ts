// Opens the levels of generated tasks one after another, as the policy masters them.
import { isDemonstration, type StepReport } from '@rlvr/contracts'
import type { PluginContext } from '../plan/plugin.js'
import { mean } from './stats.js'

/** The latest groups at a kind's hardest open level, whose accuracy decides whether the next one opens. */
const WINDOW = 12

/** `open` counts the levels that are open. */
type Progress = { open: number; accuracies: number[] }

/**
 * Returns the levels that each kind of task is drawn from at present. `levels` goes from easy to hard, and the next opens at
 * an accuracy of `pass`. Demonstrations open none, so a supervised stage teaches the easiest.
 */
export function followCurriculum(ctx: PluginContext, levels: number[], pass: number): (kind: string) => number[] {
  const key = `${ctx.id}/curriculum`
  let kinds: Record<string, Progress> = {}
  const openTo = (kind: string): number[] => levels.slice(0, kinds[kind]?.open ?? 1)

  function observe({ task, episodes }: StepReport['groups'][number]): void {
    const { kind, difficulty } = task.fields ?? {}
    const scored = episodes.filter((episode) => !isDemonstration(episode) && episode.reward !== null)
    if (typeof kind !== 'string' || difficulty !== openTo(kind).at(-1) || scored.length === 0) return
    const { open, accuracies } = kinds[kind] ?? { open: 1, accuracies: [] }
    const latest = [...accuracies, mean(scored.map(({ verdict }) => Number(verdict?.verdict === 'accepted')))]
    const isMastered = latest.length >= WINDOW && mean(latest) >= pass && open < levels.length
    kinds[kind] = isMastered ? { open: open + 1, accuracies: [] } : { open, accuracies: latest.slice(1 - WINDOW) }
  }

  ctx.on('stepEnd', ({ groups }) => {
    groups.forEach(observe)
    for (const kind of Object.keys(kinds)) ctx.report({ [`level/${kind}`]: openTo(kind).at(-1)! })
  })
  ctx.on('checkpoint', (state) => {
    state[key] = structuredClone(kinds)
  })
  ctx.on('restore', (state) => {
    kinds = { ...(state[key] as typeof kinds | undefined) }
  })
  return openTo
}
