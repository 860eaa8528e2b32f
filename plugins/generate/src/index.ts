import { definePlugin, type Need } from '@rlvr/core'
import { generateCommand } from './command.js'
import { setUpDataset } from './dataset.js'
import { checkOptions, schema } from './schema.js'
import { NAME } from './standalone.js'

export { direct, type Generated, type GenerateRequest, generateTasks } from './standalone.js'

export default definePlugin({
  name: NAME,
  kernel: '^1.0.0',
  schema,
  check: checkOptions,
  commands: { generate: generateCommand },
  provides: ['dataset', 'generator'],
  requires: ({ heldOut, poser }): Need[] => [
    'model',
    'sampler',
    'environment',
    'grader',
    'verifier',
    { kind: 'extractor', optional: true },
    ...(heldOut === undefined ? [] : [{ kind: 'dataset', id: heldOut } as const]),
    // Naming the second engine's learner too keeps it from being taken for the policy's.
    ...(poser
      ? ([
          { kind: 'model', id: poser.model },
          { kind: 'sampler', id: poser.engine },
          { kind: 'learner', id: poser.engine },
        ] as const)
      : []),
  ],
  setup: setUpDataset,
})
