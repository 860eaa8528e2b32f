import { relative } from 'node:path'
import { type Command, definePlugin, InputError, KERNEL_VERSION, shellWord, suggest } from '@rlvr/core'
import { createProject, createVerifier } from './create.js'

export { type CreatedPackage, type CreateOptions, createProject, createVerifier } from './create.js'

const templates = {
  project: {
    write: createProject,
    advice: 'Its config is in rlvr.config.ts.',
    commands: (path: string) => [`cd ${shellWord(path)}`, 'npm install', 'npm run train'],
  },
  verifier: {
    write: createVerifier,
    advice: 'Your check goes in src/index.ts.',
    commands: (path: string) => [
      `(cd ${shellWord(path)} && npm install && npm test)`,
      `rlvr verify ${shellWord(path)} ${shellWord(`${path}/examples.jsonl`)}`,
    ],
  },
}

const create: Command = {
  description: 'Start a project or a verifier package, as in "rlvr create project my-run"',
  usage: '<kind> <name>',
  flags: { '--dir <folder>': 'where to write it (the default is its name)' },
  async run({ args: [kind = '', name = ''], flags, host }) {
    const kinds = Object.keys(templates)
    if (!kinds.includes(kind)) {
      throw new InputError(
        `There is no template "${kind}".${suggest(kind, kinds)} The templates are: ${kinds.join(', ')}.`,
      )
    }
    const { write, advice, commands } = templates[kind as keyof typeof templates]
    const created = await write(name, { folder: flags.dir as string | undefined })
    const near = relative('.', created.folder)
    const path = near.startsWith('..') || near === '' ? created.folder : `./${near}`
    const steps = commands(path).map((command) => `  ${command}`)
    host.print(created, [`Created ${created.name} in ${path}. ${advice}`, '', ...steps].join('\n'))
  },
}

export default definePlugin({
  name: '@rlvr/plugin-create',
  kernel: `^${KERNEL_VERSION}`,
  commands: { create },
  setup() {},
})
