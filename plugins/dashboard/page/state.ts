// What the page can truly say of a run's state, which may be less than the server last said.
import type { RunUpdate, Status } from '../src/protocol.js'
import { number } from './format.js'

/** `unknown`: it was going on when the server stopped answering. `snapshot`: it was when the report was made. */
export type State = Status | 'unknown' | 'snapshot'

export type ShownRun = RunUpdate & { state: State }

export interface Advice {
  tone: 'neutral' | 'warning' | 'critical'
  text: string
  command?: string
}

export const isUnderWay = (status: State): boolean => status === 'running' || status === 'paused'

export const stateOf = ({ status }: { status: Status }, source: 'server' | 'report' | 'lost'): State =>
  !isUnderWay(status) || source === 'server' ? status : source === 'report' ? 'snapshot' : 'unknown'

/** Why the run is not simply running or finished, and what to do. */
export function adviceOn({ state, reason, folder, table }: ShownRun): Advice | undefined {
  const command = `rlvr train --resume --out ${folder}`
  const step = `step ${number(table.steps.at(-1) ?? 0)}`
  const advice: Partial<Record<State, Advice>> = {
    crashed: { tone: 'warning', text: 'This run stopped without a summary. To resume:', command },
    interrupted: { tone: 'neutral', text: `This run was interrupted after ${step}. To resume:`, command },
    failed: { tone: 'critical', text: `This run failed: ${reason ?? 'no reason was stored.'}` },
    paused: {
      tone: 'neutral',
      text: 'The trainer is paused (by Ctrl-Z, for example). It continues when its process does.',
    },
    silent: {
      tone: 'warning',
      text: 'The trainer is on another machine, and has been silent for a minute. It may be paused. If it has died:',
      command,
    },
    unknown: {
      tone: 'warning',
      text: `Nothing has been heard since ${step}, so the run may be paused or dead. If it has died:`,
      command,
    },
    snapshot: { tone: 'neutral', text: `This report was made after ${step}, before the run had ended.` },
    ...(reason && { finished: { tone: 'neutral', text: `This run ended early: ${reason}` } }),
  }
  return advice[state]
}

/** Under `rlvr train --ui` the server ends with the run, which is no fault. */
export const adviceOnServer = ({ state, folder }: ShownRun, port: string): Advice => ({
  tone: state === 'unknown' ? 'warning' : 'neutral',
  text: `${state === 'unknown' ? 'The server does not answer' : 'The run has ended, and the server has closed'}. This page will reconnect after:`,
  command: `rlvr ui ${folder}${port && ` --port ${port}`}`,
})
