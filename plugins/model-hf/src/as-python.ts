// Two things that published templates do, and that the Jinja library does otherwise than Python or not at all.

export type Node =
  | {
      type: string
      value?: unknown
      args?: Node[]
      object?: Node
      property?: Node
      callee?: Node
      operand?: Node
      filter?: Node
    }
  | undefined
export type Value = { value: unknown }

function stripped(method: string, text: string, characters: string): string {
  const [all, unwanted] = [[...text], new Set(characters)]
  const isKept = (character: string): boolean => !unwanted.has(character)
  if (!all.some(isKept)) return ''
  const end = method === 'lstrip' ? all.length : all.findLastIndex(isKept) + 1
  return all.slice(method === 'rstrip' ? 0 : all.findIndex(isKept), end).join('')
}

function quoted(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"')
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`
}

function repr({ value }: Value): string {
  if (value instanceof Map) return `{${[...value].map(([key, item]) => `${quoted(key)}: ${repr(item)}`).join(', ')}}`
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  return typeof value === 'string' ? quoted(value) : String(value ?? 'None')
}

/** The text of `dict | string`, with which SmolLM3 lists tools, or of `strip` with an argument. Otherwise undefined. */
export function asPython(node: Node, evaluate: (part: Node) => Value): string | undefined {
  if (node?.type === 'FilterExpression' && node.filter?.value === 'string') {
    const operand = evaluate(node.operand)
    return operand.value instanceof Map ? repr(operand) : undefined
  }
  const method = String(node?.callee?.property?.value)
  if (!/^[lr]?strip$/.test(method) || node?.args?.length !== 1) return undefined
  const [text, characters] = [node.callee!.object, node.args[0]].map((part) => evaluate(part).value)
  return typeof text === 'string' && typeof characters === 'string' ? stripped(method, text, characters) : undefined
}
