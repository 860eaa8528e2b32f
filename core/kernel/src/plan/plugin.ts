// A plugin, and the plan that it is part of. Each refers to the other.
import type {
  Awaitable,
  Handler,
  HookMode,
  HookName,
  Hooks,
  Host,
  Json,
  Metrics,
  PlanSource,
  Position,
  Progress,
  ServiceKind,
  Services,
  Verifier,
} from '@rlvr/contracts'
import type { FromSchema, JSONSchema } from 'json-schema-to-ts'
import type { RunSettings } from './settings.js'

export const KERNEL_VERSION = '1.0.0'

/**
 * A service that a plugin needs. Without an id, there must be exactly one provider to choose.
 * A `late` one is not set up first, so the plugin may get it in hooks from `runStart` on, and not in `setup`.
 */
export type Need = ServiceKind | { kind: ServiceKind; id?: string | undefined; optional?: boolean; late?: boolean }

export interface PluginContext {
  /** This instance's id. */
  readonly id: string
  /** The current stage's settings. */
  readonly settings: RunSettings
  readonly position: Readonly<Position>
  readonly plan: Plan
  readonly host: Host
  /** Fires on Ctrl-C. */
  readonly signal: AbortSignal
  provide<Kind extends ServiceKind>(kind: Kind, service: Services[Kind]): void
  /** A service listed in `requires`. */
  get<Kind extends ServiceKind>(kind: Kind, id?: string): Services[Kind]
  /** A service listed in `requires` as optional. */
  find<Kind extends ServiceKind>(kind: Kind, id?: string): Services[Kind] | undefined
  /** The id of the instance that `get(kind)` gives. */
  providerOf(kind: ServiceKind): string | undefined
  on<Name extends HookName>(name: Name, handler: Handler<Name>): void
  emit<Name extends HookName>(name: Name, input: Hooks[Name]['input']): Promise<Hooks[Name]['output']>
  /** Runs when the instance closes, in reverse order of set-up, also after a failure. */
  onDispose(dispose: () => unknown): void
  /** The folder that relative paths in `option` start from: that of the config file that set it, or the working one. */
  baseOf(option: string): string
  /** Adds figures to the current step's report. */
  report(metrics: Metrics): void
  readonly log: Record<'debug' | 'info' | 'warn', (text: string) => void>
  progress(progress: Progress): void
}

/** The command merges `commands` into it. */
export interface Manifest<Options> {
  name: string
  /** The range of kernel versions that it works with. */
  kernel: string
  /** `run` instances outlive stages, and may need only other `run` instances. The default is `stage`. */
  lifetime?: 'run' | 'stage'
  provides?: readonly ServiceKind[]
  /** It leaves the plan where other entries provide its services, unless it was given options. */
  fallback?: boolean
  /**
   * The options that leave a run the same run, so that they may differ on resume and between machines.
   * With `true` all may, and the entry itself may come or go.
   */
  mayChange?: true | readonly string[]
  /** For an option that has a default, but is newer than a stored run: the value that keeps that run as it was. */
  storedDefaults?: Record<string, Json>
  /** The hooks that it adds. */
  hooks?: Record<string, HookMode>
  requires?: readonly Need[] | ((options: Options) => readonly Need[])
  /** Checks that a schema cannot express. Runs before any set-up, and returns the problem, if any. */
  check?(options: Options): string | undefined
  /** Names an input that a preset leaves to its user, if that is missing. `rlvr config` only warns of it. */
  lacks?(options: Options): string | undefined
  setup(ctx: PluginContext, options: Options): Awaitable<void>
}

/** `Given` is what a config may pass: options with defaults can be left out. */
export interface Plugin<Given = Record<string, unknown>> extends Manifest<never> {
  /** A JSON Schema for the options. Options marked `writeOnly` are secrets, and are never printed or stored. */
  schema?: JSONSchema
  /** Never set. It carries the type of the options. */
  readonly given?: Given
}

type Loose<T> = T extends readonly unknown[] | ((...args: never[]) => unknown)
  ? T
  : T extends object
    ? { [Key in keyof T]?: Loose<T[Key]> }
    : T

type NoOptions = { readonly type: 'object'; readonly additionalProperties: false }

/** The options that `setup` gets for a schema, with defaults filled in. */
export type OptionsOf<Schema extends JSONSchema> = FromSchema<Schema>

/** Infers the options' type from `schema`. Pass `Options` as well where they hold functions. */
export function definePlugin<const Schema extends JSONSchema = NoOptions, Options = OptionsOf<Schema>>(
  plugin: Manifest<NoInfer<Options>> & { schema?: Schema },
): Plugin<Loose<Options>> {
  return plugin as Plugin<Loose<Options>>
}

/** A verifier plugin from one function. The result also works as a plain verifier, with no kernel. */
export function defineVerifier(verifier: Verifier & { name: string }): Plugin<Record<string, never>> & Verifier {
  return {
    ...verifier,
    kernel: `^${KERNEL_VERSION}`,
    provides: ['verifier'],
    setup: (ctx) => ctx.provide('verifier', verifier),
  }
}

// biome-ignore lint/suspicious/noExplicitAny: a list holds plugins with any options
export type AnyPlugin = Plugin<any>
export type Options = Record<string, unknown>

export interface Origin {
  /** A preset's name, a config file or a flag. */
  label: string
  /** The folder that its relative paths start from. */
  base: string
  reason?: string
}

/** A plugin with its options, under an id. */
export interface Instance {
  id: string
  plugin: AnyPlugin
  options: Options
  /** The entry that added it, then each that changed it. */
  origins: string[]
  /** The entry that put this plugin here. */
  chosenBy?: Origin
  /** Who last set each option. */
  setBy: Record<string, Origin>
  /** The same for each value inside an option, by a path such as `parts.format.weight`. */
  leavesSetBy: Record<string, Origin>
}

export interface StagePlan {
  name: string
  /** The labels of the entries that name it. */
  origins?: string[]
  settings: RunSettings
  /** In preset order. */
  instances: Instance[]
}

export interface Plan {
  stages: StagePlan[]
  cwd: string
  /** Absent for a config that exists only in memory. */
  source?: PlanSource
  /** Digests of the user's code behind these instances, by id and file. Absent unless the command loaded the plan. */
  digestCode?(instances: Instance[]): Promise<Record<string, Record<string, string>>>
}
