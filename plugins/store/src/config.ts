// Writes a new run's config.json, and holds a resumed run to its own.
import { InputError, type PluginContext } from '@rlvr/core'
import type { Digests, Run } from '@rlvr/run'
import {
  changesBetween,
  commitOf,
  configOf,
  digestsOf,
  digestsOfModel,
  howToPin,
  openStored,
  refuseLinks,
  type StoredRun,
  writeConfig,
} from '@rlvr/stored-config'

/** Returns what remains to be done once the model has loaded, since only then are the files of a Hub model known. */
export async function keepConfig(
  ctx: PluginContext,
  run: Run,
  allowed: readonly string[],
): Promise<() => Promise<void>> {
  const stored = run.config() && openStored(run.folder, ctx.plan.cwd)
  if (stored) refuseLinks(stored)
  const config = await configOf(ctx.plan)
  const compare = (digests: Digests[]): void => {
    const leeway = { allowed, engine: ctx.providerOf('learner') }
    if (stored) refuseChanges(stored, changesBetween(stored.config, { ...config, digests }, leeway))
  }

  // A new run reads its files while the model loads.
  const reading = digestsOf(ctx.plan, config.inputs)
  reading.catch(() => {})
  if (stored) compare(await reading)
  else await writeConfig(run.folder, config)

  return async () => {
    const [known, name] = [await reading, `${ctx.providerOf('model')}.name`]
    const model = known[0]![name] ?? (await digestsOfModel(ctx.get('model')))
    const digests = known.map((stage) => ({ ...stage, [name]: model }))
    compare(digests)
    const { created } = stored?.config ?? config
    await writeConfig(run.folder, { ...config, created, digests, modelCommit: await commitOf(ctx.get('model')) })
  }
}

function refuseChanges({ folder, config }: StoredRun, changes: string[]): void {
  if (changes.length === 0) return
  const names = JSON.stringify([...new Set(changes.map((change) => change.split(' ')[0]))])
  const allow = ` To change it on purpose, add --set 'store.allowChanges=${names}'.`
  const pin = changes.some((change) => change.startsWith('model.')) ? howToPin(config) : ''
  throw new InputError(
    `resuming ${folder} with this config would make it another run:\n${changes.map((line) => `  ${line}\n`).join('')}` +
      `Undo that, or choose another --out.${changes[0]!.startsWith('the stages') ? '' : allow}${pin}`,
  )
}
