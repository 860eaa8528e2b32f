// Sets instances up and hands out their services. awilix holds them, for the run or for a stage, and closes them in reverse.
// Its browser build lacks only loading by glob, which would slow every start.
import {
  type HookName,
  type Hooks,
  type Host,
  type Learner,
  type LogMessage,
  type Metrics,
  messageOf,
  type Position,
  quietHost,
  type ServiceKind,
  type Services,
} from '@rlvr/contracts'
import { unlessStopped } from '@rlvr/faults'
import { type AwilixContainer, asFunction, createContainer } from 'awilix/browser'
import { dependenciesOf, lastsTheRun, nameOf, needsOf, providerFor } from '../plan/needs.js'
import type { Instance, Need, Plan, PluginContext, StagePlan } from '../plan/plugin.js'
import type { RunSettings } from '../plan/settings.js'
import { blaming } from './blame.js'
import { Clock } from './clock.js'
import { HookTable } from './hooks.js'
import { takingEpisodes } from './learner.js'

const lifetimeOf = (instance: Instance) => (lastsTheRun(instance) ? 'SINGLETON' : 'SCOPED')

/** One plan, running. Instances start on demand, so a command pays only for the services that it asks for. */
export class Kernel {
  readonly position: Position = { stage: 0, step: 0, stageStep: 0, version: 0 }
  readonly host: Host
  /** Time by instance id: in its hooks, and in the calls that the loop makes. */
  readonly clock = new Clock()
  /** What plugins have given to `ctx.report`. The loop starts a new record for each step. */
  reported: Metrics = {}
  private readonly hooks: HookTable
  private readonly root = createContainer({ strict: true })
  private scope = this.root.createScope()

  constructor(
    readonly plan: Plan,
    host: Partial<Host> = {},
  ) {
    this.host = { ...quietHost(), ...host }
    const plugins = plan.stages.flatMap(({ instances }) => instances.map(({ plugin }) => plugin))
    this.hooks = new HookTable(Object.assign({}, ...plugins.map(({ hooks }) => hooks)))
    this.registerStage()
  }

  get stage(): StagePlan {
    return this.plan.stages[this.position.stage]!
  }

  get settings(): RunSettings {
    return this.stage.settings
  }

  /** Starts the service's provider and what that needs. */
  async get<Kind extends ServiceKind>(kind: Kind, id?: string): Promise<Services[Kind]> {
    return (await this.serve({ kind, id })) as Services[Kind]
  }

  async find<Kind extends ServiceKind>(kind: Kind): Promise<Services[Kind] | undefined> {
    return (await this.serve({ kind, optional: true })) as Services[Kind] | undefined
  }

  /** Starts the current stage's instances, or those of them that `only` picks. */
  async start(only: (instance: Instance) => boolean = () => true): Promise<void> {
    for (const { id } of this.stage.instances.filter(only)) await this.scope.resolve(`instance ${id}`)
  }

  /** Closes the current stage's instances and moves on. Those that last the whole run stay. */
  async enter(stage: number): Promise<void> {
    await dispose(this.scope)
    this.scope = this.root.createScope()
    this.position.stage = stage
    this.registerStage()
  }

  emit<Name extends HookName>(name: Name, input: Hooks[Name]['input'], at = this.position) {
    return this.hooks.call(name, input, at) as Promise<Hooks[Name]['output']>
  }

  warn(text: string): void {
    this.host.reporter.message({ level: 'warn', from: 'run', text })
  }

  close(): Promise<void> {
    return dispose(this.scope, this.root)
  }

  private async serve(need: Exclude<Need, string>): Promise<unknown> {
    const provider = providerFor(this.stage.instances, need, 'The command')
    await this.start((instance) => instance === provider)
    return provider && this.scope.resolve(`${need.kind}:${provider.id}`)
  }

  private registerStage(): void {
    for (const instance of this.stage.instances) {
      const home = lastsTheRun(instance) ? this.root : this.scope
      const setUp = asFunction(() => this.setUp(instance, home), { lifetime: lifetimeOf(instance) })
      home.register(`instance ${instance.id}`, setUp)
    }
  }

  private async setUp(instance: Instance, home: AwilixContainer): Promise<void> {
    const { id, plugin, options } = instance
    const early = needsOf(instance).filter(({ late }) => !late)
    for (const needed of dependenciesOf(this.stage.instances, instance, early))
      await home.resolve(`instance ${needed.id}`)
    this.host.signal.throwIfAborted()
    await this.call(instance, 'setup', async () => {
      await plugin.setup(this.contextFor(instance, home), options as never)
      const missing = plugin.provides?.find((kind) => !home.hasRegistration(`${kind}:${id}`))
      if (missing) throw new Error(`it lists "${missing}" in "provides", but never calls ctx.provide for it.`)
    })
    this.host.signal.throwIfAborted()
  }

  /** After a stop signal, a plugin that hangs is left behind. One that needs the learner may be saving weights, so is not. */
  private call(instance: Instance, doing: string, work: () => unknown): Promise<unknown> {
    const who = nameOf(instance)
    const run = (): Promise<unknown> => blaming(who, doing, work)
    if (needsOf(instance).some(({ kind }) => kind === 'learner')) return run()
    return unlessStopped(run, this.host.signal, () => this.warn(`Stopping without ${who}, which is still in ${doing}.`))
  }

  private contextFor(instance: Instance, home: AwilixContainer): PluginContext {
    const kernel = this
    const { instances } = this.stage
    const { id, plugin, setBy } = instance
    const hold = (key: string | symbol, value: unknown, dispose?: () => unknown): void =>
      void home
        .register(
          key,
          asFunction(() => value, { lifetime: lifetimeOf(instance), dispose }),
        )
        .resolve(key)
    const onDispose = (close: () => unknown): void =>
      hold(Symbol(), close, () => this.call(instance, 'disposal', close))
    const providerOf = (kind: ServiceKind, wanted?: string): string | undefined => {
      const needs = needsOf(instance).filter((need) => need.kind === kind)
      const need = needs.find((need) => need.id === wanted) ?? (wanted === undefined ? needs[0] : undefined)
      if (!need) throw new Error(`it asks for the ${kind}${wanted ? ` "${wanted}"` : ''}. Add that to its "requires".`)
      return providerFor(instances, need, instance)?.id
    }
    const say = (level: LogMessage['level']) => (text: string) => this.host.reporter.message({ level, from: id, text })
    return {
      id,
      get settings() {
        return kernel.settings
      },
      position: this.position,
      plan: this.plan,
      host: this.host,
      signal: this.host.signal,
      provide(kind, service) {
        if (!plugin.provides?.includes(kind)) throw new Error(`it provides "${kind}". Add that to its "provides".`)
        // A second call replaces the first.
        home.cache.delete(`${kind}:${id}`)
        hold(`${kind}:${id}`, kind === 'learner' ? takingEpisodes(service as Learner) : service)
      },
      get: (kind, wanted) => home.resolve(`${kind}:${providerOf(kind, wanted)}`),
      find: (kind, wanted) => home.resolve(`${kind}:${providerOf(kind, wanted)}`, { allowUnregistered: true }),
      providerOf,
      on: (name, handle) => {
        const handler = (input: unknown, at: Position) =>
          this.call(instance, `the "${name}" hook`, () => this.clock.time(id, () => handle(input as never, at)))
        onDispose(this.hooks.add({ name, order: instances.indexOf(instance), handler }))
      },
      emit: (name, input) => this.emit(name, input),
      onDispose,
      baseOf: (option) => setBy[option]?.base ?? this.plan.cwd,
      report: (metrics) => void Object.assign(this.reported, metrics),
      log: { debug: say('debug'), info: say('info'), warn: say('warn') },
      progress: (progress) => this.host.reporter.progress(progress),
    }
  }
}

/** Everything closes even if something fails to. The first error is kept. */
async function dispose(...containers: AwilixContainer[]): Promise<void> {
  const errors: unknown[] = []
  for (const container of containers) {
    await container.dispose({ mode: 'SERIAL' }).catch((all) => errors.push(...(all.errors ?? [])))
  }
  if (errors.length > 0) throw errors[0]
}

/** Runs `work` on a kernel and closes it whatever happens. A failure to close never hides an earlier error. */
export async function withKernel<T>(plan: Plan, host: Partial<Host>, work: (kernel: Kernel) => Promise<T>): Promise<T> {
  const kernel = new Kernel(plan, host)
  // An idle engine does not keep the process alive, and a plugin may be waiting for nothing but a stop signal.
  const alive = setInterval(() => {}, 2 ** 30)
  try {
    const result = await work(kernel).catch(async (error: unknown) => {
      await kernel.close().catch((also: unknown) => kernel.warn(messageOf(also)))
      throw error
    })
    await kernel.close()
    return result
  } finally {
    clearInterval(alive)
  }
}
