// A recipe for people: as the plan that is printed, and as a config file.
import { inspect } from 'node:util'
import { BASE, type Choice, type Recipe } from './choices.js'

const WIDTH = 70

function shown(value: unknown): string {
  const text = JSON.stringify(value)
  return text.length > WIDTH ? `${text.slice(0, WIDTH - 1)}…` : text
}

function linesOf(choice: string | Choice): string[] {
  if (typeof choice === 'string') return []
  const { id, use, options = {}, reason } = choice
  const settings = Object.entries(options).map(([name, value]) => `${name}=${shown(value)}`)
  return [`  ${id.padEnd(12)} ${reason}`, `  ${' '.repeat(12)}   ${[use ?? [], settings].flat().join(' ')}`]
}

export const recipeText = ({ choices, stages }: Recipe): string =>
  [
    'The recipe',
    ...choices.flatMap(linesOf),
    ...stages.flatMap(({ stage, plugins }) => [`Its stage "${stage}"`, ...plugins.flatMap(linesOf)]),
    '',
  ].join('\n')

const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, compact: true }
/** The copy has only plain objects, which are printed as source code. */
const literal = (value: unknown): string => inspect(structuredClone(value), WHOLE)

function sourceOf(choice: string | Choice, indent: string): string[] {
  if (typeof choice === 'string') return [`${indent}${literal(choice)},`]
  const { reason, options = {}, ...entry } = choice
  // An editor checks what `configure` is given, and knows only the built-in plugins' options.
  const isOwn = entry.use !== undefined && !String(entry.use).startsWith('@rlvr/')
  const entries = isOwn
    ? [literal({ ...entry, options })]
    : [
        ...(entry.use ? [literal(entry)] : []),
        ...(Object.keys(options).length > 0 ? [`configure(${literal(entry.id)}, ${literal(options)})`] : []),
      ]
  return [`// ${reason}`, ...entries.map((one) => `${one},`)].map((line) => indent + line)
}

export const recipeSource = ({ choices, stages }: Recipe): string =>
  [
    '// Written by `rlvr init`. Edit it, then run `rlvr train`. `rlvr config` shows every option.',
    "import { configure, defineConfig, stage } from 'rlvr'",
    '',
    'export default defineConfig({',
    '  plugins: [',
    ...[BASE, ...choices].flatMap((choice) => sourceOf(choice, '    ')),
    ...stages.flatMap(({ stage, plugins }) => [
      `    stage(${literal(stage)}, [`,
      ...plugins.flatMap((choice) => sourceOf(choice, '      ')),
      '    ]),',
    ]),
    '  ],',
    '})',
    '',
  ].join('\n')
