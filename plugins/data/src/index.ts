import { definePlugin } from '@rlvr/core'
import { commands } from './commands.js'
import { setUpDataset } from './dataset.js'
import { DEFAULT_SHARES, type FullOptions, schema } from './options.js'

export {
  type DataContext,
  type DataStats,
  dataStats,
  type ReadTask,
  readTasks,
  type WrittenSplit,
  writeSplits,
} from './api.js'
export { mix } from './mix.js'
export type { DataOptions } from './options.js'
export { reader } from './reader.js'

export default definePlugin<typeof schema, FullOptions>({
  name: '@rlvr/plugin-data',
  kernel: '^1.0.0',
  schema,
  storedDefaults: {
    splitOn: 'prompt',
    sql: false,
    decimal: '.',
    joinColumns: false,
    shownTests: 10_000,
    configs: false,
    ambiguous: 'guess',
  },
  // A resume compares the tasks themselves.
  mayChange: ['snapshots'],
  provides: ['dataset'],
  requires: [
    // With these two it measures prompts as the model will see them.
    { kind: 'environment', optional: true },
    { kind: 'sampler', optional: true },
    { kind: 'store', optional: true, late: true },
  ],
  commands,
  lacks: ({ path, hint = 'Give it in the config, or as --data FILE.' }) =>
    path === undefined ? `option "path" is missing. ${hint}` : undefined,
  check({ validation = DEFAULT_SHARES.validation, test = DEFAULT_SHARES.test, weights }) {
    if (typeof validation === 'number' && typeof test === 'number' && validation + test >= 1) {
      return '"validation" and "test" leave nothing to train on. Keep their sum under 1.'
    }
    return weights && !Object.values(weights).some(Boolean) ? 'every one of "weights" is 0. Raise one.' : undefined
  },
  setup: setUpDataset,
})
