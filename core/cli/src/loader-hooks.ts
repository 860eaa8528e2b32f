// Module hooks for users' configs and plugins: TypeScript files, and our packages where theirs are missing.
import { existsSync, readFileSync } from 'node:fs'
import Module, { createRequire, type LoadHook, type ResolveFnOutput, type ResolveHook } from 'node:module'
import { fileURLToPath } from 'node:url'
import { resolve as resolveFrom } from 'import-meta-resolve'

const aliases: Record<string, string> = { rlvr: '@rlvr/cli', 'rlvr/testing': '@rlvr/core/testing' }
const isTypeScript = (url: string): boolean => url.startsWith('file:') && /\.m?ts$/.test(new URL(url).pathname)

/** The URL that `specifier` stands for, when Node finds nothing under it. */
export function substitute(specifier: string, parentURL?: string): string | undefined {
  const ours = aliases[specifier] ?? specifier.replace(/^rlvr\//, '@rlvr/')
  if (ours.startsWith('@rlvr/')) {
    try {
      return resolveFrom(ours, import.meta.url)
    } catch {
      return undefined
    }
  }
  if (!parentURL || !specifier.startsWith('.')) return undefined
  // TypeScript sources name their siblings by the compiled name, or with no ending.
  const source = new URL(`${specifier.replace(/\.js$/, '')}.ts`, parentURL)
  return existsSync(source) ? source.href : undefined
}

/** `next` returns a promise under `module.register`, and a result under `module.registerHooks`. */
export const resolve: ResolveHook = (specifier, context, next) => {
  const recover = (error: unknown): ResolveFnOutput => {
    const url = substitute(specifier, context.parentURL)
    if (!url) throw error
    return { url, shortCircuit: true }
  }
  try {
    const found = next(specifier, context)
    return found instanceof Promise ? found.catch(recover) : found
  } catch (error) {
    return recover(error)
  }
}

/** A TypeScript file's JavaScript, or undefined for any other file. */
export function sourceOf(url: string): string | undefined {
  if (!isTypeScript(url)) return undefined
  const { transform }: typeof import('sucrase') = createRequire(import.meta.url)('sucrase')
  const filePath = fileURLToPath(url)
  const options = { transforms: ['typescript' as const], disableESTransforms: true, filePath }
  return transform(readFileSync(filePath, 'utf8'), options).code
}

export const load: LoadHook = (url, context, next) => {
  const compiled = sourceOf(url)
  if (compiled !== undefined) return { format: 'module', source: compiled, shortCircuit: true }
  // A user's `.js` config should work without `"type": "module"` in a package.json.
  if (
    url.startsWith('file:') &&
    url.endsWith('.js') &&
    context.format !== 'module' &&
    !url.includes('/node_modules/')
  ) {
    const source = readFileSync(new URL(url), 'utf8')
    if (/^\s*(import\s*[\w{*'"]|export\s)/m.test(source)) return { format: 'module', source, shortCircuit: true }
  }
  return next(url, context)
}

let registered = false

/** Hooks slow every later import, so call this only when there is a user's module to load. */
export function registerHooks(): void {
  if (registered) return
  registered = true
  // Node 26 deprecates `register`. Some earlier versions have `registerHooks` too, but it costs CommonJS `require.cache`.
  if (Number.parseInt(process.versions.node, 10) < 26) Module.register(import.meta.url)
  else (Module as unknown as { registerHooks(hooks: object): void }).registerHooks({ resolve, load })
}
