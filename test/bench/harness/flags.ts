// Typed command-line flags. A key such as `microBatch` is the flag `--micro-batch`.
import { parseArgs } from 'node:util'
import { InputError, messageOf } from '@rlvr/core'
import { usableCores } from '@rlvr/core/engines'

export interface Flag<Value> {
  /** `words` are the arguments that follow no flag. */
  type: 'string' | 'boolean' | 'words'
  help: string
  /** From every use of the flag, in order. */
  read(given: string[], name: string): Value
}
export type Flags = Record<string, Flag<unknown>>
export type Values<Given extends Flags> = { [Name in keyof Given]: ReturnType<Given[Name]['read']> }

const withDefault = (help: string, fallback: unknown): string =>
  fallback === undefined ? help : `${help} (default: ${fallback})`

export const toggle = (help: string): Flag<boolean> => ({ type: 'boolean', help, read: (given) => given.length > 0 })

export const list = (help: string): Flag<string[]> => ({ type: 'string', help, read: (given) => given })

export const text = <Fallback extends string | undefined>(
  fallback: Fallback,
  help: string,
): Flag<string | Fallback> => ({
  type: 'string',
  help: withDefault(help, fallback),
  read: (given) => given.at(-1) ?? fallback,
})

export const count = <Fallback extends number | undefined>(
  fallback: Fallback,
  help: string,
): Flag<number | Fallback> => ({
  type: 'string',
  help: withDefault(help, fallback),
  read(given, name) {
    const last = given.at(-1)
    if (last === undefined) return fallback
    if (!/^[1-9]\d{0,8}$/.test(last)) throw new InputError(`--${name} must be a whole number above 0, not "${last}".`)
    return Number(last)
  },
})

/** The first option is the default. */
export const choice = <const Option extends string>(options: readonly Option[], help: string): Flag<Option> => ({
  type: 'string',
  help: withDefault(`${help}: ${options.join(', ')}`, options[0]),
  read(given, name) {
    const last = (given.at(-1) ?? options[0]) as Option
    if (!options.includes(last)) throw new InputError(`--${name} must be one of ${options.join(', ')}, not "${last}".`)
    return last
  },
})

/** Any number of the options, in the order given. */
export const choices = <const Option extends string>(options: readonly Option[], help: string): Flag<Option[]> => ({
  type: 'string',
  help: `${help}: ${options.join(', ')} (repeatable)`,
  read: (given, name) => [...new Set(given.map((one) => choice(options, help).read([one], name)))],
})

/** Any number of the options, as bare arguments. With none, all of them. */
export const words = <const Option extends string>(options: readonly Option[], help: string): Flag<Option[]> => ({
  type: 'words',
  help: `${help}: ${options.join(', ')} (default: all)`,
  read(given) {
    const unknown = given.find((word) => !options.includes(word as Option))
    if (unknown !== undefined) throw new InputError(`"${unknown}" is not one of ${options.join(', ')}.`)
    return given.length > 0 ? (given as Option[]) : [...options]
  },
})

/** What every benchmark of a model takes. */
export const modelFlags = {
  model: text('HuggingFaceTB/SmolLM2-135M-Instruct', 'a Hugging Face name or a folder'),
  threads: count(usableCores(), 'threads for each side'),
  set: list('ID.OPTION=VALUE for our side, as in `rlvr train` (repeatable)'),
}

/** For benchmarks of the embedded engine. */
export const engineFlags = { ...modelFlags, precision: choice(['int8', 'fp32'], "the embedded engine's precision") }
export type EngineValues = Values<typeof engineFlags>

export const engineSettings = ({ threads, precision, set }: EngineValues): string[] => [
  `engine.threads=${threads}`,
  `engine.precision=${precision}`,
  ...set,
]

/** The size of the fixed step. */
export const shapeFlags = {
  prompts: count(4, 'prompts in a batch'),
  promptTokens: count(96, 'tokens in a prompt'),
  groupSize: count(8, 'replies to each prompt'),
  replyTokens: count(64, 'tokens in a reply'),
}

const dashed = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)

export function parseFlags<Given extends Flags>(flags: Given, args: string[]): Values<Given> {
  const entries = Object.entries(flags)
  const options = Object.fromEntries(
    entries.flatMap(([key, { type }]) => (type === 'words' ? [] : [[dashed(key), { type, multiple: true }]])),
  )
  const [bare] = entries.find(([, { type }]) => type === 'words') ?? []
  let given: Record<string, unknown>
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: bare !== undefined })
    given = { ...values, ...(bare && { [dashed(bare)]: positionals }) }
  } catch (error) {
    throw new InputError(`${messageOf(error)}\nThe flags are:\n${helpFor(flags)}`)
  }
  const values = entries.map(([key, flag]) => [key, flag.read((given[dashed(key)] ?? []) as string[], dashed(key))])
  return Object.fromEntries(values)
}

export const helpFor = (flags: Flags): string =>
  Object.entries(flags)
    .map(
      ([key, { type, help }]) => `  ${(type === 'words' ? key.toUpperCase() : `--${dashed(key)}`).padEnd(17)} ${help}`,
    )
    .join('\n')
