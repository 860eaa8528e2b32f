import type { Host } from '@rlvr/contracts'
import type { Entry } from '../plan/config.js'
import type { Plan } from '../plan/plugin.js'

declare module '../plan/plugin.js' {
  interface Manifest<Options> {
    commands?: Record<string, Command>
  }
}

/** The config that made a stored run. Its code is loaded only if it is the user's own. */
export interface RunTarget {
  /** The run's folder. */
  run: string
  /** Takes the plugins and options that the run had, though its config has been edited since. */
  asTrained?: boolean
  /** A config to use in its place, with the model and the data that flags gave the run. */
  config?: string | undefined
}

export interface PluginsTarget {
  plugins: Entry[]
  /** For a plan on the side, which lacks the ids that the command line's flags name. */
  withoutFlags?: boolean
}

export interface CommandContext {
  /** Positional arguments, in the order of `usage`. A variadic one is spread. */
  args: (string | undefined)[]
  /** By camel-cased long name. */
  flags: Record<string, string | boolean | undefined>
  host: Host
  /** The `--set` flags, as entries. */
  overrides: Entry[]
  /** Resolves a config file, a preset or a run's config, with the command line's flags and then `extra` applied. */
  plan(target?: string | PluginsTarget | RunTarget, extra?: Entry[]): Promise<Plan>
}

/** A subcommand of `rlvr`. A name with a space, such as `data show`, nests. */
export interface Command {
  description: string
  /** Positional arguments, such as `<file> [more...]`. */
  usage?: string
  /** From flags such as `--limit <n>` to their help. `--json` and `--set` are always there. */
  flags?: Record<string, string>
  /** Also takes `--model`, `--data`, `--engine`, `--steps` and `--seed`. */
  runFlags?: boolean
  /** Also takes `--test`, `--verifier` and `--minutes`, and `plan()` makes a recipe for `--data` with no config. */
  recipe?: boolean
  /** May return an exit code. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
  run(ctx: CommandContext): Promise<number | void>
}
