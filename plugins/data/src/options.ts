import type { OptionsOf } from '@rlvr/core'

const text = (description: string) => ({ type: 'string', minLength: 1, description }) as const
const orFalse = (description: string) =>
  ({ anyOf: [{ type: 'string', minLength: 1 }, { const: false }], description }) as const

/** How rows become tasks. */
export const readProperties = {
  prompt: text('The prompt: a column, a path such as "item.text", or a template such as "Solve {equation}".'),
  reference: orFalse('The expected answer, given like "prompt", or false if the verifier needs none.'),
  context: orFalse('Text that goes before the prompt, given like "prompt", or false for none.'),
  completion: orFalse('The demonstration for supervised training, given like "prompt", or false for none.'),
  domain: orFalse('The domain, given like "prompt". A name that is not a column becomes the domain of every row.'),
  encoding: text('The encoding of text files that are not UTF-8 or UTF-16, such as "windows-1250" or "macintosh".'),
  ambiguous: {
    enum: ['refuse', 'guess'],
    default: 'refuse',
    description:
      'What to do if the encoding or the number of the first option is unclear: stop, or assume Windows-1252 and 0.',
  },
  delimiter: text("A table's delimiter, if it is not a comma, a semicolon, a tab or a bar."),
  sheet: text('The sheet to read, in a workbook that has several.'),
  decimal: {
    enum: ['.', ','],
    description: 'The decimal mark of the references. By default it is inferred from their numbers and the delimiter.',
  },
  optionsFrom: {
    enum: [0, 1],
    description:
      'The number of the first option, if answers name an option by its position. By default it is inferred from the answers.',
  },
  joinColumns: {
    type: 'boolean',
    default: true,
    description:
      'Adds columns such as "body" to the prompt, and stops with an error at an unknown column that seems to belong there.',
  },
  shownTests: {
    type: 'integer',
    minimum: 0,
    default: 1,
    description: 'How many of the tests in "test_list" the prompt shows.',
  },
} as const

const heldOut = (split: string, share: number) =>
  ({
    type: ['number', 'string'],
    minimum: 0,
    exclusiveMaximum: 1,
    minLength: 1,
    description: `The share of rows held out as the ${split} split, or a path to read it from. The default is the source's own split, or else ${share}.`,
  }) as const

export const DEFAULT_SHARES = { validation: 0.05, test: 0.1 } as const
export const DEFAULT_MAX_BAD_ROWS = 0.1
export const DEFAULT_DISTINCT_BY = ['scene']

export const schema = {
  type: 'object',
  properties: {
    path: {
      type: ['string', 'array'],
      minLength: 1,
      items: { type: 'string', minLength: 1 },
      minItems: 1,
      description: 'A file, a folder, a glob or a Hub dataset, or a list of them.',
    },
    hint: text('A hint that tells the user what to give as "path", for a preset that does not set the path.'),
    subset: text('The subset (config) of a Hub dataset that has several.'),
    revision: text('A branch, tag or commit of a Hub dataset. Default: the newest, as the Hub has converted it.'),
    configs: {
      type: 'boolean',
      default: true,
      description: "Takes subsets and splits from a dataset's README. With false, its files are read as any folder's.",
    },
    snapshots: {
      type: 'object',
      additionalProperties: {
        type: 'object',
        properties: {
          commit: text("The repository's commit."),
          converted: { type: 'boolean', description: "The files were the Hub's Parquet conversion." },
          digest: text('A hash of the files, under which the cache keeps them.'),
        },
        required: ['converted', 'digest'],
        additionalProperties: false,
      },
      description: 'The versions of the Hub datasets that a run has read. The run fills it in.',
    },
    split: text('The split to train on, for a Hub dataset or a folder that has several.'),
    ...readProperties,
    sql: {
      type: 'boolean',
      default: true,
      description: 'Uses a column of SQL queries, or of expected rows, as the reference.',
    },
    validation: heldOut('validation', DEFAULT_SHARES.validation),
    test: heldOut('test', DEFAULT_SHARES.test),
    testOnly: {
      type: 'boolean',
      description: "For evaluation only: the test split is the source's own, or else every row.",
    },
    splitSeed: {
      type: 'integer',
      minimum: 0,
      default: 0,
      description:
        "The seed that picks the held-out rows. It is separate from the run's seed, so that runs share their test set.",
    },
    splitBy: text('A column whose rows must stay in one split, such as the story that they ask about.'),
    splitOn: {
      enum: ['row', 'prompt'],
      default: 'row',
      description:
        "With a template, whether a row's split depends on the values that it fills in, or on the whole prompt.",
    },
    distinctBy: {
      type: 'array',
      items: { type: 'string', minLength: 1 },
      default: DEFAULT_DISTINCT_BY,
      description: 'Columns that an environment shows beside the prompt. Rows that differ there are not duplicates.',
    },
    maxBadRows: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      default: DEFAULT_MAX_BAD_ROWS,
      description: 'Up to this share of bad rows is skipped with a warning. More than that is an error.',
    },
    duplicates: {
      enum: ['keep', 'drop'],
      default: 'keep',
      description: "What to do with a training row that repeats an earlier row's prompt.",
    },
    maxPromptTokens: {
      type: 'integer',
      minimum: 1,
      description:
        "The longest prompt, after templating. The default leaves room for a completion in the model's context.",
    },
    longPrompts: {
      enum: ['skip', 'refuse'],
      default: 'skip',
      description: 'Whether to skip longer prompts and report their number, or refuse to start.',
    },
    shuffle: {
      type: 'boolean',
      default: true,
      description: "Shuffle the tasks each epoch, instead of using the file's order.",
    },
    weights: {
      type: 'object',
      additionalProperties: { type: 'number', minimum: 0 },
      description: "Each domain's sampling weight. By default it is proportional to the domain's size.",
    },
    curriculum: {
      type: ['number', 'boolean'],
      minimum: 0,
      maximum: 0.9,
      default: false,
      description:
        'The share of draws that revisit tasks whose last group had both correct and incorrect completions. True means 0.5.',
    },
  },
  additionalProperties: false,
} as const

/** The plugin's options, with defaults filled in. */
export type FullOptions = OptionsOf<typeof schema> & { path: string | string[] }

/** The plugin's options. The exported functions take them too. */
export type DataOptions = Partial<FullOptions> & Pick<FullOptions, 'path'>

/** Those that say how a file's rows become tasks. */
export type ReadOptions = Partial<Pick<FullOptions, keyof typeof readProperties | 'sql' | 'distinctBy'>>
