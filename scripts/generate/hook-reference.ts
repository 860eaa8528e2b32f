// docs/hooks.md and docs/errors.md, from the declarations of the hooks and of the error codes.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ERROR_CODES } from '@rlvr/core'
import { root } from '../workspace.js'
import { code, escaped, page, table } from './markdown.js'

const SOURCES = ['core/contracts/src/hooks.ts', 'core/run/src/services.ts']

/** A doc comment with an example, and then the hook's name, mode and type arguments. */
const HOOK =
  /\/\*\*\n((?: +\* .*\n)+?) +\* @example (.*)\n +\*\/\n +(\w+): (observe|transform|decide)<(.*)>(?:\(\),)?$/gim

const INTRODUCTION = `# Hooks

\`npm run generate\` writes this page from [the hooks' types](../core/contracts/src/hooks.ts). [A plugin](plugins.md) subscribes with \`ctx.on(name, handler)\`.
Handlers run in the order of the config's entries, and get the payload and then the run's position: its \`stage\`, \`step\`, \`stageStep\` and \`version\`.

| Mode | What the handlers do |
|---|---|
| observe | All of them run, and their results are ignored |
| transform | Each gets the previous one's result. Returning nothing keeps the value |
| decide | The first that returns something decides |

The payloads' types are exported by \`rlvr\`, and [declared here](../core/contracts/src/records.ts) with their fields. Hooks are listed in the order of a run.`

export function hookReference(): string {
  const source = SOURCES.map((file) => readFileSync(join(root, file), 'utf8')).join('')
  const hooks = [...source.replaceAll('\r\n', '\n').matchAll(HOOK)].map(([, about, example, name, mode, types]) => ({
    name: name!,
    mode: mode!.toLowerCase(),
    about: about!.replace(/\s*\* /g, ' ').trim(),
    payload: mode === 'decide' ? types!.replace(/^(\{[^}]*\}|\w+), /, '$1 → ') : types!,
    example: `    ctx.on('${name}', ${example})`,
  }))
  const rows = hooks.map(({ name, mode, payload, about }) => [code(name), mode, code(payload), escaped(about)])
  const plugin = `import { definePlugin, mapEpisodes } from 'rlvr'

export default definePlugin({
  name: 'every-hook',
  kernel: '^1.0.0',
  setup(ctx) {
    let seen = 0
${hooks.map(({ example }) => example).join('\n')}
  },
})`
  return page(
    INTRODUCTION,
    table(['Hook', 'Mode', 'Payload', 'When'], rows),
    '## An example of each',
    `\`\`\`ts\n${plugin}\n\`\`\``,
  )
}

export const errorReference = (): string =>
  page(
    '# Error codes',
    "`npm run generate` writes this page. An error that a program may want to handle has a stable `code`, which a failed run's `summary.json` repeats.\n" +
      'A wrong config or input is an `InputError`, with or without a code, and its message names the fix.',
    table(
      ['Code', 'Meaning'],
      Object.entries(ERROR_CODES).map(([name, meaning]) => [code(name), meaning]),
    ),
  )
