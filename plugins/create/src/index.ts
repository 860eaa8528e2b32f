import { relative } from 'node:path'
import { type Command, definePlugin, InputError, KERNEL_VERSION, suggest } from '@rlvr/core'
import { createVerifier } from './create.js'

export { type CreatedPackage, type CreateOptions, createVerifier } from './create.js'

const KINDS = ['verifier']

const quoted = (path: string): string => (/^[\w@./\\:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`)

const create: Command = {
  description: 'Start a new package, as in "rlvr create verifier my-check"',
  usage: '<kind> <name>',
  flags: { '--dir <folder>': 'where to write it (the default is its name)' },
  async run({ args: [kind = '', name = ''], flags, host }) {
    if (!KINDS.includes(kind)) {
      throw new InputError(
        `There is no template "${kind}".${suggest(kind, KINDS)} The templates are: ${KINDS.join(', ')}.`,
      )
    }
    const created = await createVerifier(name, { folder: flags.dir as string | undefined })
    const near = relative('.', created.folder)
    const path = near.startsWith('..') || near === '' ? created.folder : `./${near}`
    const steps = [
      `Created ${created.name} in ${path}. Your check goes in src/index.ts.`,
      '',
      `  (cd ${quoted(path)} && npm install && npm test)`,
      `  rlvr verify ${quoted(path)} ${quoted(`${path}/examples.jsonl`)}`,
    ]
    host.print(created, steps.join('\n'))
  },
}

export default definePlugin({
  name: '@rlvr/plugin-create',
  kernel: `^${KERNEL_VERSION}`,
  commands: { create },
  setup() {},
})
