// docs/options.md: a table of options for each plugin.
import type { Plugin } from '@rlvr/core'
import { type Catalog, schemaOf, settings } from './catalog.js'
import { code, escaped, page, table } from './markdown.js'
import { type Option, optionsIn, typeOf } from './schemas.js'

const INTRODUCTION = `# Options

Every option of every built-in plugin. \`npm run generate\` writes this page from the plugins' schemas.

Set one with \`{ id: ID, options: { OPTION: VALUE } }\` in [a config](config.md), or with \`--set ID.OPTION=VALUE\`. The defaults
here are the plugins' own, and a preset may set others: \`rlvr config PRESET\` prints those. \`NAME\` stands for a key of your
choice, and \`[]\` for each item of a list.`

const titleOf = (name: string): string =>
  name === settings.name ? 'run' : name.replace('@rlvr/plugin-', '').replace('#', ': ')

const link = (name: string): string => `[${titleOf(name)}](#${titleOf(name).toLowerCase().replace(': ', '-')})`

export const defaultOf = ({ schema, required }: Option): string =>
  required ? 'required' : schema.default === undefined ? '' : code(JSON.stringify(schema.default))

function section(plugin: Plugin): string {
  const { name, provides = [] } = plugin
  const services = provides.length > 0 ? ` It provides ${provides.map(code).join(' and ')}.` : ''
  const about =
    name === settings.name ? "The loop's settings. They may also stand at the top of a config." : `${code(name)}.`
  const rows = optionsIn(schemaOf(plugin)).map((option) => [
    code(option.path),
    typeOf(option.schema),
    defaultOf(option),
    escaped(option.schema.description ?? '') + (option.schema.writeOnly ? ' It is never printed or stored.' : ''),
  ])
  return [`## ${titleOf(name)}`, about + services, table(['Option', 'Takes', 'Default', 'Meaning'], rows)].join('\n\n')
}

export function optionReference({ builtIns, plugins }: Catalog): string {
  const hasOptions = (name: string): boolean => optionsIn(schemaOf(plugins.get(name)!)).length > 0
  const names = [...plugins.keys()]
  const entries = builtIns.filter((one) => !one.plugin).flatMap(({ ids }) => [...ids])
  const byId = [...new Set(entries.map(([id]) => id))].sort().map((id) => {
    const held = new Set(entries.flatMap(([other, held]) => (other === id ? held : [])))
    return [code(id), [...held].map((name) => (hasOptions(name) ? link(name) : titleOf(name))).join(', ')]
  })
  const parts = [
    INTRODUCTION,
    table(['Id', 'The plugins that presets put there'], [['`run`', link(settings.name)], ...byId]),
    ...names.filter(hasOptions).map((name) => section(plugins.get(name)!)),
    '## Plugins with no options',
    `${names.flatMap((name) => (hasOptions(name) ? [] : code(name))).join(', ')}.`,
  ]
  return page(...parts)
}
