// Whether an episode that made the environment fail was the policy's doing.
import { type Action, isDemonstration, type Task, type Tokenizer } from '@rlvr/contracts'
import { type Fault, verdictFor } from '@rlvr/faults'
import type { Play } from './play.js'
import type { Session } from './session.js'

/** Episodes that did not fail, whose actions are tried as controls. */
const CONTROLS = 2

/**
 * Rules on each failed episode of a round. The policy is to blame if the same task then plays through with other
 * actions, and its own still fail. Otherwise the row or the infrastructure is, and the episode is unscorable.
 */
export async function ruleOnFailures(round: Play[], tokenizer: Tokenizer): Promise<void> {
  const sound = round.filter(({ fault }) => !fault)
  const standIn = (text: string): Action[] => [
    { text, tokens: [...tokenizer.encode(text), ...tokenizer.stopIds.slice(0, 1)], stop: 'end' },
  ]

  async function isPlayable(session: Session): Promise<boolean> {
    const { task } = session
    const isOwn = (other: Play): number => Number(other.session.task === task)
    const others = sound.toSorted((a, b) => isOwn(b) - isOwn(a)).slice(0, CONTROLS)
    for (const actions of [...others.map((other) => other.actions), standIn(task.reference ?? '0')]) {
      const fault = await session.tryOut(actions)
      // Each further time-out would hold the round up for as long again.
      if (!fault || fault.kind === 'timeout') return !fault
    }
    return false
  }

  const playable = new Map<Task, Promise<boolean>>()
  async function isPolicys({ session, actions, episode }: Play, fault: Fault): Promise<boolean> {
    // Nothing was sampled where the reset failed, or in a demonstration.
    if (fault.kind === 'infrastructure' || isDemonstration(episode)) return false
    if (!playable.has(session.task)) playable.set(session.task, isPlayable(session))
    return (await playable.get(session.task)!) && !!(await session.tryOut(actions))
  }

  await Promise.all(
    round.map(async (played) => {
      const { episode, fault } = played
      if (fault) episode.ruling = verdictFor('environment', fault, !(await isPolicys(played, fault)))
    }),
  )
}
