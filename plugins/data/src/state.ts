import { InputError, type PluginState } from '@rlvr/core'

export const STATE_VERSION = 1

/** What the instance `id` wrote into a checkpoint. */
export function savedState<State>(state: PluginState, id: string): State {
  const saved = state[id] as (State & { version: number }) | undefined
  if (saved?.version === STATE_VERSION) return saved
  throw new InputError(
    saved && saved.version > STATE_VERSION
      ? `the checkpoint's data position has version ${saved.version}, but this release reads ${STATE_VERSION}. Upgrade @rlvr/plugin-data.`
      : 'the checkpoint holds no position for this dataset. Resume with the config that made the run.',
  )
}
