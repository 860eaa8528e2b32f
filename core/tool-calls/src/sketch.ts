// A JSON Schema as a sketch of the value, such as {"id": integer, "tags"?: string[]}. A small model copies a schema
// instead of filling it in, and a sketch takes about a third of the tokens.

interface Schema {
  type?: string | string[]
  description?: string
  enum?: unknown[]
  const?: unknown
  $ref?: string
  properties?: Record<string, unknown>
  required?: string[]
  items?: unknown
  anyOf?: unknown[]
  oneOf?: unknown[]
  allOf?: unknown[]
}

/** Bounds on a schema that refers to itself. Past them, a value is sketched as `any`. */
const [MAX_DEPTH, MAX_VALUES] = [8, 500]

const listOf = <T>(value: T[] | undefined): T[] | undefined => (Array.isArray(value) ? value : undefined)

function resolve(given: unknown, root: object): Schema {
  const schema: Schema = Object(given)
  if (typeof schema.$ref !== 'string' || !schema.$ref.startsWith('#')) return schema
  const keys = schema.$ref.split('/').slice(1)
  return { ...keys.reduce((inner, key) => Object(Reflect.get(inner, key)), root), ...schema }
}

const choicesOf = (schema: Schema): string[] | undefined =>
  ('const' in schema ? [schema.const] : listOf(schema.enum))?.map((value) => JSON.stringify(value))

const noteOf = ({ description }: Schema): string =>
  typeof description === 'string' && description ? ` (${description})` : ''

export function sketch(root: object): string {
  let values = 0

  function objectOf({ properties, required }: Schema, depth: number): string {
    if (!properties && depth > 0) return 'object'
    const fields = Object.entries(properties ?? {}).map(([name, field]) => {
      const mark = listOf(required)?.includes(name) ? '' : '?'
      return `${JSON.stringify(name)}${mark}: ${formsOf(field, depth + 1).join(' | ')}${noteOf(resolve(field, root))}`
    })
    return `{${fields.join(', ')}}`
  }

  function formsOf(given: unknown, depth: number): string[] {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) return ['any']
    const schema = resolve(given, root)
    const kinds = listOf(schema.anyOf ?? schema.oneOf ?? schema.allOf)
    const types = [schema.type ?? (depth === 0 || schema.properties ? 'object' : 'any')].flat()
    const formOf = (type: string): string => {
      if (type !== 'array') return type === 'object' ? objectOf(schema, depth) : String(type)
      const items = formsOf(schema.items, depth + 1)
      return items.length === 1 ? `${items[0]}[]` : `(${items.join(' | ')})[]`
    }
    if (kinds && !schema.properties) return kinds.flatMap((kind) => formsOf(kind, depth + 1))
    return choicesOf(schema) ?? types.map(formOf)
  }
  return formsOf(root, 0).join(' | ')
}

/** What a schema says of one of its text arguments, for a tool whose tags hold that text alone. */
export function notesOn(root: object, name: string): string {
  const schema = resolve((root as Schema).properties?.[name], root)
  const choices = listOf(schema.enum)
  const notes = (choices ? ` is one of: ${choices.join(', ')}` : '') + noteOf(schema)
  return notes && ` ${name}${notes}`
}
