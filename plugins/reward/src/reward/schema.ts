const shaping = {
  normalize: { enum: ['zscore', 'minmax', 'rank'], description: 'Rescales the values within each group.' },
  scale: { type: 'number', description: 'Multiplies the value, after `normalize`.' },
  offset: { type: 'number', description: 'Is added after `scale`.' },
  clip: {
    type: 'array',
    items: { type: 'number' },
    minItems: 2,
    maxItems: 2,
    description: 'The lowest and the highest value, applied last.',
  },
} as const

const rubric = {
  type: 'object',
  description: 'format: what the completion must look like. Without one, it needs an answer in the strict format.',
  properties: {
    tags: {
      type: 'array',
      items: { type: 'string', pattern: '^[A-Za-z_][\\w-]*$' },
      minItems: 1,
      uniqueItems: true,
      description: 'The names of blocks that must each occur once, in this order.',
    },
    outside: { enum: ['none', 'after', 'any'], description: 'Where text may stand outside the blocks. Default: none.' },
    allowEmpty: { type: 'boolean', description: 'Lets a block be empty.' },
    answer: { type: 'boolean', description: 'Also requires an answer in the strict format.' },
    pattern: {
      type: 'string',
      description: 'A regular expression to find in the completion. A dot matches a newline.',
    },
    partial: { type: 'boolean', description: 'Scores the share of the checks that pass.' },
  },
  additionalProperties: false,
} as const

// No `type` keyword, so that a bare function passes. Defaults live in the code, since most suit one type only.
const part = {
  properties: {
    type: {
      enum: ['verification', 'format', 'quality', 'diversity', 'efficiency', 'reward'],
      description: "What the part measures. Defaults to the part's name.",
    },
    score: { description: 'A function from one episode to a number, instead of a type.' },
    scoreGroup: { description: 'A function from a group to a list of numbers, instead of a type.' },
    bounded: {
      type: 'boolean',
      description: 'Declares that the function cannot hang, so it runs in the main process.',
    },
    weight: { type: 'number', default: 1, description: 'Multiplies the part in the total. At 0 it is only logged.' },
    gate: {
      type: ['string', 'array', 'object'],
      items: { type: 'string' },
      additionalProperties: { type: 'number' },
      description: 'Parts that must reach 1 for this one to count, or a map from part to its minimum value.',
    },
    ...shaping,
    minConfidence: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      description: "An episode is left out of training if the part's confidence is below this.",
    },
    scaleByConfidence: { type: 'boolean', description: 'Multiplies the value by its confidence, before shaping.' },
    verifier: { type: 'string', description: "verification: the id of a verifier other than the grader's." },
    binary: { type: 'boolean', description: 'verification: scores 1 if accepted and 0 if not, whatever the score.' },
    rubric,
    checks: {
      type: 'array',
      items: { enum: ['repetition', 'language'] },
      minItems: 1,
      uniqueItems: true,
      description: 'quality: the measures to multiply. Default: both.',
    },
    scripts: {
      type: 'array',
      items: { type: 'string', pattern: '^[A-Za-z_]+$' },
      minItems: 1,
      description: "quality: the Unicode scripts allowed, such as Latin or Han. Default: the prompt's.",
    },
    ngram: {
      type: 'integer',
      minimum: 1,
      maximum: 64,
      description: 'quality, diversity: the n-gram size, in words. Default: 4.',
    },
    of: { enum: ['text', 'answer'], description: 'diversity: what should differ. Default: text.' },
    budget: { type: 'integer', minimum: 0, description: 'efficiency: tokens that cost nothing. Default: 0.' },
    limit: {
      type: 'integer',
      minimum: 1,
      description: 'efficiency: the length that scores 0. Default: run.maxTokens.',
    },
    onlyAccepted: { type: 'boolean', description: 'efficiency: a rejected completion scores 0. Default: true.' },
    reward: { type: 'string', description: 'reward: the id of another reward plugin, whose total is the value.' },
  },
  additionalProperties: false,
} as const

export const schema = {
  type: 'object',
  properties: {
    parts: {
      type: 'object',
      default: { accuracy: { type: 'verification' } },
      additionalProperties: part,
      description: 'The named parts, each a declaration or a function. The reward is their weighted sum.',
    },
    total: {
      type: 'object',
      properties: shaping,
      additionalProperties: false,
      description: 'Shaping that is applied to the sum.',
    },
    cutOff: {
      enum: ['grade', 'reject', 'exclude'],
      default: 'grade',
      description: 'Whether a truncated completion is graded as it is, rejected, or left out of training.',
    },
    verifier: { type: 'string', description: "The id of the grader's verifier, where there are several." },
    timeout: {
      type: 'number',
      exclusiveMinimum: 0,
      maximum: 86400,
      default: 10,
      description: 'The time limit in seconds for one call of a verifier or a function.',
    },
    concurrency: { type: 'integer', minimum: 1, maximum: 4096, default: 32, description: 'The most concurrent calls.' },
    workers: {
      type: 'integer',
      minimum: 0,
      maximum: 256,
      default: 2,
      description: 'Processes for code that is not `bounded`. With 0 it runs in the main process.',
    },
    workerMemory: { type: 'integer', minimum: 64, default: 1024, description: "A worker's heap limit, in MiB." },
    maxFailures: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      default: 0.25,
      description: 'Training stops if more than this share of recent episodes cannot be scored. 1 never stops it.',
    },
    patience: {
      type: 'integer',
      minimum: 0,
      default: 3,
      description:
        'Training stops after this many steps with almost no correct completion. 0 never stops it, and skips the check of the references.',
    },
  },
  additionalProperties: false,
} as const
