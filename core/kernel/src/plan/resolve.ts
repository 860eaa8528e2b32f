// From a config to a checked plan. No plugin's setup runs here.
import { InputError, type PlanSource } from '@rlvr/contracts'
import type { Config, Entry } from './config.js'
import { type Edit, flatten, holds, isRecord, type Loader } from './entries.js'
import { applyEdits, instancesOf } from './instances.js'
import { checkWiring, lastsTheRun, nameOf } from './needs.js'
import { definePlugin, type Instance, KERNEL_VERSION, type Plan } from './plugin.js'
import { type RunSettings, settingsSchema } from './settings.js'
import { problemsOf, type Validation } from './validate.js'

/** The loop's settings are the options of the entry `run`, so that presets and `--set` reach them like any other. */
export const runSettings = definePlugin({
  name: '@rlvr/core',
  kernel: KERNEL_VERSION,
  schema: settingsSchema,
  mayChange: ['steps', 'epochs', 'out', 'resume', 'maxSkipped', 'environmentTimeout', 'retrySeconds'],
  setup() {},
})

export interface ResolveOptions extends Validation {
  /** What to call the config in messages. */
  label?: string
  /** The config's folder. */
  base?: string
  cwd?: string
  /** Applied last, to every stage that has the id. */
  overrides?: Entry
  load?: Loader
  source?: PlanSource
}

const noLoader: Loader = async (specifier) => {
  throw new InputError(`"${specifier}" is a name, and nothing is here to load it. Import it, or use @rlvr/cli.`)
}

export async function resolvePlan(config: Config, options: ResolveOptions = {}): Promise<Plan> {
  const { label = 'the config', cwd = process.cwd(), base = cwd, overrides = [], load = noLoader, source } = options
  if (!isRecord(config) || !Array.isArray(config.plugins)) {
    throw new InputError(`${label} needs a list "plugins", such as { "plugins": ["r1-zero"] }.`)
  }
  const { plugins, ...settings } = config
  const listed: Edit[] = [
    { id: 'run', plugin: runSettings, origin: { label: 'core', base } },
    ...(await flatten([plugins, { id: 'run', options: settings }], { label, base }, load)),
  ]
  const flags = await flatten(overrides, { label: 'the command line', base: cwd }, load)
  const all = [...listed, ...flags]
  const held = all.filter((edit) => holds(edit, all))
  const names = new Set(held.flatMap(({ stage }) => stage ?? []))
  const counts = (edit: Edit): boolean =>
    held.includes(edit) && (!!edit.plugin || !!edit.remove || Object.keys(edit.options ?? {}).length > 0)
  const [edits, late] = [listed.filter(counts).map(withOneLength), flags.filter(counts).map(withOneLength)]

  const ownEdits = (name: string): Edit[] => [undefined, name].flatMap((s) => edits.filter((edit) => edit.stage === s))
  if (names.size === 0) names.add('train')
  const ids = new Map([...names].map((name) => [name, applyEdits(ownEdits(name)).map(({ id }) => id)]))
  const anywhere = new Set([...ids.values()].flat())
  const stages = [...ids].map(([name, here]) => {
    const applies = ({ id, plugin, stage }: Edit): boolean =>
      stage === undefined ? !!plugin || here.includes(id) || !anywhere.has(id) : stage === name
    // The edit that a stage entry itself leaves is the one that changes nothing.
    const origins = new Set(held.flatMap((edit) => (edit.stage === name && !counts(edit) ? edit.origin.label : [])))
    return { name, origins: [...origins], instances: instancesOf([...ownEdits(name), ...late.filter(applies)]) }
  })

  const problems = new Set(stages.flatMap(({ instances }) => instances.flatMap((one) => problemsOf(one, options))))
  if (problems.size > 0) throw new InputError([...problems].join('\n'))
  for (const { instances } of stages) checkWiring(instances)
  checkLifetimes(stages, edits)
  return { cwd, source, stages: stages.map((stage) => ({ ...stage, settings: settingsOf(stage.instances) })) }
}

/** A stage's length is in steps or in epochs, whichever was set later. */
function withOneLength(edit: Edit): Edit {
  const { id, options = {}, origin } = edit
  if (id !== 'run' || !isGiven(options.steps)) return edit
  if (isGiven(options.epochs)) throw new InputError(`${origin.label} sets both "steps" and "epochs". Remove one.`)
  return { ...edit, options: { ...options, epochs: null } }
}

const isGiven = (value: unknown): boolean => value !== undefined && value !== null

function settingsOf(instances: Instance[]): RunSettings {
  const run = instances.find(({ id }) => id === 'run')
  if (run?.plugin !== runSettings) throw new InputError('The id "run" holds the loop\'s settings. Choose another id.')
  return run.options as RunSettings
}

function checkLifetimes(stages: { instances: Instance[] }[], edits: Edit[]): void {
  const lasting = stages.flatMap(({ instances }) => instances.filter(lastsTheRun))
  for (const { id, stage } of edits) {
    const instance = stage !== undefined && lasting.find((other) => other.id === id)
    if (instance) {
      throw new InputError(
        `${nameOf(instance)} lasts the whole run, so the stage "${stage}" cannot change it. Move the entry out of the stage.`,
      )
    }
  }
}
