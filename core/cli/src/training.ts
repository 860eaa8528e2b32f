// What `rlvr train` runs: a config, a stored run again, a new run from a stored one, or a recipe.
import { resolve } from 'node:path'
import { type Config, type Entry, type Host, InputError, type Plan } from '@rlvr/core'
import { findWeights } from '@rlvr/run'
import { openStored, storedConfig } from '@rlvr/stored-config'
import { findConfig } from './config-file.js'
import { loadModule } from './modules.js'
import { loadPlan, type PlanRequest } from './plan.js'
import { replay } from './replay.js'

export interface TrainRequest extends PlanRequest {
  /** A run folder. The new run starts from its weights and, unless `config` is given, with its settings. */
  from?: string
}

/** What @rlvr/plugin-recipe exports. It is loaded by name, as any plugin is. */
type MakeRecipe = (request: {
  plan(config: Config, extra?: Entry[]): Promise<Plan>
  host: Partial<Host>
  verifier?: string
  earlier?: Config
}) => Promise<{ config: Config; seconds: number; text: string }>

const labelled = (preset: string, ...plugins: Entry[]): Entry => ({ preset, plugins })

/** With `announce`, a recipe is printed. */
export async function planTraining(
  { from, ...request }: TrainRequest,
  host: Partial<Host> = {},
  announce = false,
): Promise<Plan> {
  const cwd = resolve(request.cwd ?? '.')
  const { config, resume, out } = request
  await refuseRunAsConfig(config, cwd)
  const resumed = out === undefined ? undefined : storedConfig(resolve(cwd, out))
  // The store would say so too, but only after a recipe had taken its time.
  if (resumed && !resume) {
    throw new InputError(
      `${resolve(cwd, out!)} already holds a run. Add --resume to continue it, or choose another --out.`,
    )
  }
  if (config === undefined && resumed?.source) {
    const again = replay(openStored(out!, cwd), request)
    return again.load(again.request)
  }
  if (from !== undefined) return planFrom(resolve(cwd, from), request, host, announce)
  if (config !== undefined || findConfig(cwd)) return loadPlan(request)
  if (request.data !== undefined && !resumed) return planRecipe(request, host, announce)
  if (resume && request.data === undefined && request.model === undefined) {
    throw new InputError("--resume found no stored config: --out must name a run's folder.")
  }
  return loadPlan(request)
}

async function refuseRunAsConfig(config: PlanRequest['config'], cwd: string): Promise<void> {
  if (typeof config !== 'string' || !storedConfig(resolve(cwd, config))) return
  // A bare word may be a preset that shares its name with a run's folder.
  if (/^[\w-]+$/.test(config) && (await loadModule(config, cwd).catch(() => undefined))) return
  throw new InputError(
    `${config} is a run, not a config. To resume it: rlvr train --resume --out ${config}\n` +
      `To start a new run from its weights: rlvr train --from ${config}`,
  )
}

async function planRecipe(
  request: PlanRequest,
  host: Partial<Host>,
  announce: boolean,
  earlier?: Config,
  load: (request: PlanRequest) => Promise<Plan> = loadPlan,
): Promise<Plan> {
  const plan = (config: Config, extra: Entry[] = []): Promise<Plan> =>
    load({ ...request, config, extra: [...(request.extra ?? []), ...extra] })
  const makeRecipe = (await loadModule('@rlvr/plugin-recipe#makeRecipe', resolve(request.cwd ?? '.'))) as MakeRecipe
  const { config, seconds, text } = await makeRecipe({ plan, host, verifier: request.verifier, earlier })
  if (announce) host.print?.({ type: 'recipe', ...config }, text)
  return plan(config, [labelled('the time that the recipe took', { id: 'budget', options: { spent: seconds } })])
}

async function planFrom(run: string, given: PlanRequest, host: Partial<Host>, announce: boolean): Promise<Plan> {
  const stored = storedConfig(run)
  if (!stored)
    throw new InputError(`--from ${run} is not a run's folder. To start from a PEFT folder, set engine.adapter.`)
  if (given.model !== undefined) throw new InputError("--from takes the run's own model. Remove --model.")
  const { kind, path, note } = findWeights(run)
  if (note) host.reporter?.message({ level: 'warn', from: 'run', text: note })
  const weights: Entry =
    kind === 'adapter' ? { id: 'engine', options: { adapter: path } } : { id: 'model', options: { name: path } }
  if (given.config !== undefined) return loadPlan({ ...given, extra: [labelled('--from', weights), given.extra ?? []] })

  const { plugins } = stored.stages[0]!
  const seed = Number(plugins.find(({ id }) => id === 'run')?.options.seed)
  const anew = labelled(
    '--from',
    weights,
    // The same seed would draw the tasks that the run has already seen.
    { id: 'run', options: { out: null, resume: null, seed: seed + 1 } },
    plugins.some(({ id, options }) => id === 'budget' && options.spent)
      ? { id: 'budget', options: { spent: null } }
      : [],
  )
  const { request, load } = replay(openStored(run, given.cwd), given, [anew])
  const isRecipe =
    plugins.some(({ origins }) => origins.includes('recipe')) &&
    !request.settingsOf &&
    typeof request.config === 'object'
  if (!isRecipe) return load({ ...request, settingsOf: run })
  // The steps of a recipe were sized for its data and its time, so they are worked out again.
  return planRecipe(request, host, announce, request.config as Config, load)
}
