import type { OptionsOf, Task } from '@rlvr/core'

export const COMPARERS = ['tokens', 'lines', 'unordered', 'exact'] as const
export type ComparerName = (typeof COMPARERS)[number]

/** Decides whether a program's output is right. It runs outside the sandbox. */
export type Comparer = (test: {
  input: string
  expected: string
  output: string
  task: Partial<Task>
}) => boolean | Promise<boolean>

const seconds = { type: 'number', exclusiveMinimum: 0, maximum: 3600 } as const

export const sandboxSchema = {
  type: 'object',
  properties: {
    timeout: { ...seconds, default: 5, description: 'CPU seconds for one test or program.' },
    memory: { type: 'integer', minimum: 64, maximum: 65536, default: 512, description: 'The memory limit, in MiB.' },
    maxOutput: {
      type: 'integer',
      minimum: 1,
      maximum: 16 << 20,
      default: 1 << 20,
      description: 'Bytes that a program may print.',
    },
    workers: {
      type: 'integer',
      minimum: 1,
      maximum: 256,
      description: 'Programs that run at once. Default: the cores, up to 8.',
    },
    python: { type: 'string', minLength: 1, description: 'The interpreter. Default: python3 on the PATH.' },
    packages: {
      type: ['boolean', 'array'],
      items: { type: 'string', pattern: '^\\w+$' },
      description:
        "The interpreter's packages that code may import: all, none or a list. Default: NumPy, SciPy, pandas, SymPy and sortedcontainers.",
    },
    bubblewrap: { type: 'string', minLength: 1, description: 'The bwrap program. Default: bwrap on the PATH.' },
  },
  additionalProperties: false,
} as const

export const schema = {
  ...sandboxSchema,
  properties: {
    ...sandboxSchema.properties,
    language: {
      enum: ['python', 'javascript', 'typescript'],
      description: 'The language, for rows that do not name one.',
    },
    totalTimeout: { ...seconds, default: 60, description: 'CPU seconds for all the tests of one completion.' },
    partial: {
      type: 'boolean',
      default: false,
      description: 'A rejected completion scores the share of tests passed.',
    },
    stopEarly: { type: 'boolean', default: false, description: 'Skips the tests after the first that fails.' },
    compare: { default: 'tokens', description: `How output is compared: ${COMPARERS.join(', ')}, or a function.` },
    tolerance: {
      type: 'number',
      minimum: 0,
      default: 1e-6,
      description: 'The absolute or relative error allowed where a decimal is expected.',
    },
    caseSensitive: { type: 'boolean', default: true, description: 'Letter case in the output must match.' },
  },
} as const

export type SandboxOptions = Partial<OptionsOf<typeof sandboxSchema>>
export type Settings = Omit<OptionsOf<typeof schema>, 'compare'> & { compare: ComparerName | Comparer }
export type CodeOptions = Partial<Settings>

/** Fills in the defaults, as the kernel does, for use without it. */
export const settingsOf = (options: CodeOptions): Settings =>
  Object.fromEntries(
    Object.entries(schema.properties).map(([name, one]) => [name, Reflect.get(options, name) ?? Object(one).default]),
  ) as Settings

export function checkOptions({ compare, partial, stopEarly }: CodeOptions): string | undefined {
  if (partial && stopEarly) return '"partial" needs every test, and "stopEarly" skips some. Remove one of them.'
  if (compare === undefined || typeof compare === 'function' || COMPARERS.includes(compare)) return undefined
  return `option "compare" must be ${COMPARERS.join(', ')} or a function.`
}
