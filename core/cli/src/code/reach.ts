// The code that an export can reach, file by file. A config's settings are no part of it: they are compared as options.
import { existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { foldersUp } from '@rlvr/stored-config'
import type { AnyNode, ObjectExpression } from 'acorn'
import { locateImport } from '../modules.js'
import { manifestIn } from '../project.js'
import { type Import, isNode, type Module, nameOf, namesIn, readModule } from './module.js'

/** An expression stands for config entries, for an entry's options, or else is code. */
type Role = 'entries' | 'options' | 'code'

export interface Settings {
  /** The ids of the entries whose options hold no function. */
  plainIds: Set<string>
  /** The keys that lead to a function, in any entry's options. */
  functionKeys: Set<string>
}

const isOurs = (specifier: string): boolean => /^(rlvr($|\/)|@rlvr\/)/.test(specifier)
const SCRIPT = /^[\w./-]+\.([mc]?[jt]s|py|sh|wasm)$/

const HELPERS = ['defineConfig', 'definePreset', 'definePlugin', 'stage', 'use', 'remove']

function versionAround(url: string): string {
  const manifests = foldersUp(dirname(fileURLToPath(url))).map(manifestIn)
  return String(manifests.find((one) => one?.name)?.version)
}

const valueAt = ({ properties }: ObjectExpression, key: string): AnyNode | undefined =>
  properties.flatMap((one) => (one.type === 'Property' && nameOf(one.key) === key ? one.value : []))[0]

/** Whether an object is a config, a preset or an entry, and not a plugin. */
const isEntry = (node: ObjectExpression): boolean => ['plugins', 'use', 'id'].some((key) => valueAt(node, key))

export class Reach {
  /** By the URL of a file: its code, without layout or comments. */
  readonly code = new Map<string, Set<string>>()
  /** The files that count whole, such as JSON or a script in another language. */
  readonly files = new Set<string>()
  /** The versions of installed packages, by name. */
  readonly packages = new Map<string, string>()
  private readonly modules = new Map<string, Module | undefined>()
  private readonly seen = { entries: new Set<unknown>(), options: new Set<unknown>(), code: new Set<unknown>() }

  constructor(private readonly settings: Settings) {}

  addExport(url: string, name: string, role: Role): void {
    if (!this.isNew(`${url}#${name}`, role)) return
    if (!this.modules.has(url)) this.modules.set(url, readModule(url))
    const module = this.modules.get(url)
    if (!module && role === 'code') this.files.add(url)
    if (!module) return
    const { exported, included, statements } = module
    for (const [key, target] of exported) {
      if (name === '*' || name === key)
        isNode(target) ? this.add(module, target, role) : this.addImport(module, target, role)
    }
    if (role === 'code' || !exported.has(name))
      for (const from of included) this.addImport(module, { from, name }, role)
    if (exported.size > 0) return
    for (const statement of statements) this.add(module, statement, 'code')
  }

  private isNew(thing: unknown, role: Role): boolean {
    return !this.seen[role].has(thing) && !!this.seen[role].add(thing)
  }

  private addImport({ url: parent }: Module, { from, name }: Import, role: Role): void {
    const url = isOurs(from) ? undefined : locateImport(from, parent)
    if (!url) return
    if (from.startsWith('.') || !url.includes('/node_modules/')) this.addExport(url, name, role)
    else this.packages.set(from, versionAround(url))
  }

  private addName(module: Module, name: string, role: Role): void {
    const [declared, imported] = [module.declared.get(name), module.imported.get(name)]
    if (declared) this.add(module, declared, role)
    if (imported) this.addImport(module, imported, role)
    if (!declared && !imported) return
    // A statement such as `answers.set(…)` or `limit = 3` is a part of what it names.
    if (role === 'options' || (imported && isOurs(imported.from))) return
    for (const statement of module.statements.filter((one) => namesIn(one).includes(name)))
      this.add(module, statement, 'code')
  }

  private add(module: Module, node: AnyNode | null | undefined, role: Role): void {
    if (!node || !this.isNew(node, role)) return
    const parts = role === 'code' ? undefined : this.partsOf(node, role)
    if (node.type === 'Identifier') this.addName(module, node.name, role)
    else if (role === 'code') this.addCode(module, node)
    else if (parts) for (const part of parts) this.add(module, part, role)
    else if (node.type === 'ObjectExpression' && isEntry(node)) this.addEntry(module, node)
    else if (!this.addHelperCall(module, node)) this.add(module, node, 'code')
  }

  /** Where code may be, in an expression that only holds data together. Undefined for any other expression. */
  private partsOf(node: AnyNode, role: Role): (AnyNode | null)[] | undefined {
    if (node.type === 'Literal' || node.type === 'TemplateLiteral') return []
    if (node.type === 'ArrayExpression') return node.elements
    if (node.type === 'SpreadElement') return [node.argument]
    if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate]
    if (node.type !== 'ObjectExpression' || role !== 'options') return undefined
    const leadsToCode = (key: AnyNode): boolean => this.settings.functionKeys.has(nameOf(key) ?? '')
    return node.properties.flatMap((one) => (one.type !== 'Property' ? one : leadsToCode(one.key) ? one.value : []))
  }

  private addEntry(module: Module, node: ObjectExpression): void {
    const spreads = node.properties.filter(({ type }) => type === 'SpreadElement')
    for (const part of [valueAt(node, 'plugins'), valueAt(node, 'use'), ...spreads]) this.add(module, part, 'entries')
    this.addOptions(module, valueAt(node, 'id'), valueAt(node, 'options'))
  }

  private addOptions(module: Module, id?: AnyNode, options?: AnyNode): void {
    const isPlain = id?.type === 'Literal' && this.settings.plainIds.has(String(id.value))
    if (!isPlain && this.settings.functionKeys.size > 0) this.add(module, options, 'options')
  }

  /** True if the node calls one of the functions that build a config. */
  private addHelperCall(module: Module, node: AnyNode): boolean {
    const helper = node.type === 'CallExpression' ? module.imported.get(nameOf(node.callee) ?? '') : undefined
    if (node.type !== 'CallExpression' || !helper || !isOurs(helper.from)) return false
    const [first, second] = node.arguments
    if (helper.name === 'configure') this.addOptions(module, first, second)
    else if (helper.name === 'use' && second?.type === 'ObjectExpression') {
      this.add(module, first, 'entries')
      this.addEntry(module, second)
    } else if (HELPERS.includes(helper.name)) {
      for (const one of node.arguments) this.add(module, one, 'entries')
    } else return false
    return true
  }

  private addCode(module: Module, node: AnyNode): void {
    const text = JSON.stringify(this.outline(module, node))
    if (text) this.code.set(module.url, (this.code.get(module.url) ?? new Set<string>()).add(text))
  }

  /** The syntax tree as plain data. On the way, all that it mentions is added too. */
  private outline(module: Module, node: unknown, isLabel = false): unknown {
    if (Array.isArray(node)) return node.map((one) => this.outline(module, one))
    if (!isNode(node)) return node
    if (node.type === 'Literal') return this.literal(module, node.value)
    const isRequire = node.type === 'CallExpression' && nameOf(node.callee) === 'require'
    const required = node.type === 'ImportExpression' ? node.source : isRequire ? node.arguments[0] : undefined
    if (required?.type === 'Literal') {
      this.addImport(module, { from: String(required.value), name: '*' }, 'code')
      return 'import'
    }
    if (node.type === 'Identifier') {
      if (!isLabel) this.addName(module, node.name, 'code')
      return [node.name]
    }
    if (node.type === 'ObjectExpression') {
      if (nameOf(valueAt(node, 'mayChange')) === 'true') return undefined
      // A function may return a config.
      if (valueAt(node, 'plugins')?.type === 'ArrayExpression') return this.addEntry(module, node)
    }
    const { start: _start, end: _end, ...fields } = node
    // Without the empty fields, which a later parser may add.
    const parts = Object.entries(fields).filter(([, value]) => value && Object(value).length !== 0)
    const labels = Object(node).computed ? [] : ['key', 'property']
    return Object.fromEntries(
      parts.sort().map(([key, value]) => [key, this.outline(module, value, labels.includes(key))]),
    )
  }

  /** A string may name a script that the code starts. */
  private literal(module: Module, value: unknown): string {
    if (typeof value === 'string' && SCRIPT.test(value)) {
      const beside = join(dirname(fileURLToPath(module.url)), value)
      const url = existsSync(beside) && statSync(beside).isFile() ? pathToFileURL(beside).href : undefined
      if (url) this.addExport(url, '*', 'code')
    }
    return `${typeof value} ${value}`
  }
}
