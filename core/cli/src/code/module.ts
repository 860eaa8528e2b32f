// A user's module, parsed into what it declares, imports and exports.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { type AnyNode, parse } from 'acorn'
import { sourceOf } from '../loader-hooks.js'

/** A name in another module. `*` stands for all that it exports. */
export interface Import {
  from: string
  name: string
}

export interface Module {
  url: string
  declared: Map<string, AnyNode>
  imported: Map<string, Import>
  /** An export is an expression, such as the name of a declaration, or is handed on from another module. */
  exported: Map<string, AnyNode | Import>
  /** The modules of its `export *`, and of its imports that name nothing. */
  included: string[]
  /** The top-level statements that declare nothing. In CommonJS, the exports are among them. */
  statements: AnyNode[]
}

export const isNode = (value: unknown): value is AnyNode => typeof Object(value).type === 'string'

/** The text of a name or a literal. */
export const nameOf = (node?: AnyNode | null): string | undefined =>
  node?.type === 'Identifier' ? node.name : node?.type === 'Literal' ? String(node.value) : undefined

/** The variables that a node mentions, whatever their scope. */
export function namesIn(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(namesIn)
  if (!isNode(node)) return []
  if (node.type === 'Identifier') return [node.name]
  const isLabel = (key: string): boolean => ['key', 'property'].includes(key) && !Object(node).computed
  return Object.entries(node).flatMap(([key, child]) => (isLabel(key) ? [] : namesIn(child)))
}

/** Undefined for a file that is not JavaScript or TypeScript. */
export function readModule(url: string): Module | undefined {
  let body: AnyNode[]
  try {
    const source = /\.[mc]?[jt]s$/.test(url) && (sourceOf(url) ?? readFileSync(fileURLToPath(url), 'utf8'))
    if (source === false) return undefined
    body = parse(source, { ecmaVersion: 'latest', sourceType: 'module', allowReturnOutsideFunction: true }).body
  } catch {
    return undefined
  }
  const module: Module = {
    url,
    declared: new Map(),
    imported: new Map(),
    exported: new Map(),
    included: [],
    statements: [],
  }
  for (const statement of body) add(module, statement)
  return module
}

/** Returns the names that the statement declares. */
function add(module: Module, node: AnyNode): string[] {
  const { declared, imported, exported, included, statements } = module
  const from = String(Object(node).source?.value)
  const declare = (pattern: AnyNode, value: AnyNode): string[] => {
    for (const name of namesIn(pattern)) declared.set(name, value)
    return namesIn(pattern)
  }
  switch (node.type) {
    case 'VariableDeclaration':
      return node.declarations.flatMap((one) => declare(one.id, (one.id.type === 'Identifier' && one.init) || one))
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return node.id ? declare(node.id, node) : []
    case 'ImportDeclaration':
      if (node.specifiers.length === 0) included.push(from)
      for (const one of node.specifiers) {
        const name =
          one.type === 'ImportSpecifier'
            ? nameOf(one.imported)!
            : one.type === 'ImportDefaultSpecifier'
              ? 'default'
              : '*'
        imported.set(one.local.name, { from, name })
      }
      break
    case 'ExportDefaultDeclaration':
      if (node.declaration.type.endsWith('Declaration')) add(module, node.declaration)
      exported.set('default', node.declaration)
      break
    case 'ExportAllDeclaration':
      if (node.exported) exported.set(nameOf(node.exported)!, { from, name: '*' })
      else included.push(from)
      break
    case 'ExportNamedDeclaration':
      for (const name of node.declaration ? add(module, node.declaration) : [])
        exported.set(name, { type: 'Identifier', name, start: 0, end: 0 })
      for (const { exported: name, local } of node.specifiers)
        exported.set(nameOf(name)!, node.source ? { from, name: nameOf(local)! } : local)
      break
    default:
      statements.push(node)
  }
  return []
}
