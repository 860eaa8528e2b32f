// A JSON Schema for configs, for editors. Where it cannot know which plugin an id holds, it suggests and does not refuse.
import type { Preset, Stage, Use } from '@rlvr/core'
import { type BuiltIn, type Catalog, schemaOf, settings } from './catalog.js'
import type { Schema } from './schemas.js'

const ref = (name: string): Schema => ({ $ref: `#/definitions/${name}` })
const optionsKey = (plugin: string): string => plugin.replace('@rlvr/', '').replace('#', '.')
const shortName = (specifier: string): string => specifier.replace('@rlvr/preset-', '')

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))

/** An entry's options are laid over earlier ones: any may be left out, and null unsets one. Lists are replaced whole. */
function asPatch({ required: _, minProperties: __, ...schema }: Schema): Schema {
  const { properties, additionalProperties: rest, anyOf } = schema
  return {
    ...schema,
    ...(properties && { properties: mapValues(properties, (inner) => orNull(asPatch(inner))) }),
    ...(typeof rest === 'object' && { additionalProperties: orNull(asPatch(rest)) }),
    ...(anyOf && { anyOf: anyOf.map(asPatch) }),
  }
}

function orNull(schema: Schema): Schema {
  const { const: only, ...rest } = schema
  const values = only === undefined ? schema.enum : [only]
  return {
    ...rest,
    ...(schema.type && { type: [...new Set([schema.type, 'null'].flat())] }),
    ...(values && { enum: [...new Set([...values, null])] }),
    ...(schema.anyOf && { anyOf: [...schema.anyOf, { type: 'null' }] }),
  }
}

/** Any spelling of these built-ins' names. */
function named(builtIns: BuiltIn[]): Schema {
  const spellings = builtIns.map(({ specifier }) => specifier.replace('@rlvr/', '').replace(/^preset-/, '(preset-)?'))
  return { type: 'string', pattern: `^(@rlvr/)?(${spellings.join('|')})$` }
}

const entryWith = (properties: Record<string, Schema>, without?: string): Schema => ({
  type: 'object',
  required: Object.keys(properties),
  properties,
  ...(without && { not: { required: [without] } }),
})

const takes = (options: Schema): Schema => ({ properties: { options } })

const when = (test: Schema, then: Schema, otherwise?: Schema): Schema => ({ if: test, then, else: otherwise })

/** An entry that adds something under its default ids. */
const adds = (name: Schema): Schema => ({ anyOf: [name, entryWith({ use: name }, 'id')] })

/** A list with such an entry, of its own or in a stage. */
const holds = (entry: Schema): Schema => ({
  contains: { anyOf: [entry, entryWith({ plugins: { type: 'array', contains: entry } })] },
})

/** The rule for `{ id, options }` in a config's list, which depends on the list's other entries. */
function ruleFor(id: string, { builtIns }: Catalog): Schema {
  const sources = builtIns.filter(({ ids }) => ids.has(id))
  const plugins = [...new Set(sources.flatMap(({ ids }) => ids.get(id)!))]
  const everywhere = (options: Schema): Schema => {
    const rule = when(entryWith({ id: { const: id } }, 'use'), takes(options))
    return { items: { ...rule, properties: { plugins: { items: rule } } } }
  }
  const isCertain = (plugin: string): Schema => {
    const only = sources.filter(({ ids }) => ids.get(id)!.every((name) => name === plugin))
    const others = sources.filter((source) => !only.includes(source))
    const replaces = [
      ref('opaque'),
      entryWith({ id: { const: id }, use: {} }),
      ...(others.length > 0 ? [adds(named(others))] : []),
    ]
    return { contains: only.length > 0 && adds(named(only)), not: holds({ anyOf: replaces }) }
  }
  const suggested = everywhere({ anyOf: [...plugins.map((plugin) => ref(optionsKey(plugin))), { type: 'object' }] })
  return plugins.reduceRight(
    (otherwise, plugin) => when(isCertain(plugin), everywhere(ref(optionsKey(plugin))), otherwise),
    suggested,
  )
}

function entrySchema({ builtIns }: Catalog, ids: string[]): Schema {
  const keys = {
    use: { ...ref('name'), description: 'The plugin to add. It replaces an entry with the same id.' },
    id: { type: 'string', examples: ['run', ...ids], description: 'Names the instance.' },
    options: { type: 'object', description: 'Objects merge with earlier ones, lists replace, and null unsets.' },
    inherit: { type: 'boolean', description: 'Keeps the options of the plugin that this one replaces.' },
    sole: { type: 'boolean', description: 'Removes the other entries that provide what this one does.' },
    brings: { ...ref('list'), description: 'Entries that are left out if this plugin is replaced or removed.' },
    reason: { type: 'string', description: 'Why these options were chosen. `rlvr config` shows it.' },
    remove: { type: 'boolean', description: 'Takes the entry with this id out.' },
    stage: { type: 'string', description: 'Names a stage, for which alone `plugins` hold.' },
    preset: { type: 'string', description: 'Names a group of entries, as their origin.' },
    base: { type: 'string', description: "The folder that the group's relative paths start from." },
    plugins: ref('list'),
  } satisfies Record<keyof Use | keyof Stage | keyof Preset | 'remove', Schema>
  const only = (...names: string[]): Schema => ({ propertyNames: { enum: names } })
  const object = {
    properties: keys,
    additionalProperties: false,
    anyOf: [
      { required: ['use'], ...only('use', 'id', 'options', 'inherit', 'sole', 'brings', 'reason') },
      { required: ['id'], ...only('id', 'options', 'remove', 'reason') },
      { required: ['stage', 'plugins'], ...only('stage', 'plugins') },
      { required: ['preset', 'plugins'], ...only('preset', 'plugins', 'base') },
    ],
    allOf: [
      when(entryWith({ id: { const: 'run' } }), takes(ref(optionsKey(settings.name)))),
      ...builtIns.flatMap((one) =>
        one.plugin ? when(entryWith({ use: named([one]) }), takes(ref(optionsKey(one.plugin.name)))) : [],
      ),
    ],
  }
  return { anyOf: [ref('name'), { type: 'object', ...object }, ref('list')] }
}

function configSchema(catalog: Catalog): Schema {
  const { builtIns, plugins } = catalog
  const ids = [...new Set(builtIns.flatMap((one) => (one.plugin ? [] : [...one.ids.keys()])))].sort()
  const options = [...plugins].map(([name, plugin]) => [optionsKey(name), asPatch(schemaOf(plugin))])
  const presets = builtIns.filter((one) => one.package.startsWith('@rlvr/preset-'))
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    $comment: 'Generated by "npm run generate".',
    title: 'An rlvr config',
    type: ['object', 'array'],
    ...when({ type: 'array' }, ref('plugins')),
    required: ['plugins'],
    properties: {
      $schema: { type: 'string' },
      plugins: ref('plugins'),
      ...asPatch(schemaOf(settings)).properties,
    },
    additionalProperties: false,
    definitions: {
      plugins: {
        description: 'Presets, plugins and changes to them, read left to right.',
        allOf: [ref('list'), ...ids.map((id) => ref(`id.${id}`))],
      },
      list: { type: 'array', items: ref('entry') },
      entry: entrySchema(catalog, ids),
      name: {
        description: "A preset's short name, a package or a file, with #export for a named export.",
        anyOf: [{ enum: presets.map(({ specifier }) => shortName(specifier)) }, ref('builtIn'), { type: 'string' }],
      },
      builtIn: { enum: builtIns.map(({ specifier }) => specifier) },
      opaque: {
        $comment: 'An entry that may put any plugin at any id.',
        anyOf: [
          adds({ type: 'string', not: named(builtIns) }),
          { type: 'array' },
          entryWith({ preset: { type: 'string' } }),
        ],
      },
      ...Object.fromEntries(ids.map((id) => [`id.${id}`, ruleFor(id, catalog)])),
      ...Object.fromEntries(options),
    },
  }
}

/** One definition a line, since full indenting would make it several times the size. */
export function configSchemaText(catalog: Catalog): string {
  const { definitions, ...head } = configSchema(catalog)
  const lines = (members: object, indent: string): string =>
    Object.entries(members)
      .flatMap(([key, value]) => (value === undefined ? [] : `${indent}"${key}": ${JSON.stringify(value)}`))
      .join(',\n')
  return `{\n${lines(head, '  ')},\n  "definitions": {\n${lines(definitions as object, '    ')}\n  }\n}\n`
}
