// Turns TypeScript and ES modules into the plain scripts that QuickJS is given.
import { createRequire } from 'node:module'
import type { Transform } from 'sucrase'
import type { Language } from '../jobs.js'

const load = createRequire(import.meta.url)

/** The kernel has one too, but importing it would slow every runner's start. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function toScript(source: string, language: Language): string {
  const transforms: Transform[] = language === 'typescript' ? ['typescript'] : []
  if (/^[ \t]*(?:import|export)[\s{*]/m.test(source)) transforms.push('imports')
  if (transforms.length === 0) return source
  const { transform } = load('sucrase') as typeof import('sucrase')
  return transform(source, { transforms, disableESTransforms: true }).code
}
