// The options of a plugin that hands each task to another instance, by the task's domain.
import type { ServiceKind, Task } from '@rlvr/contracts'

export interface Routes {
  domains: Record<string, string>
  fallback?: string | undefined
}

export const routesSchema = (kind: ServiceKind) =>
  ({
    type: 'object',
    properties: {
      domains: {
        type: 'object',
        additionalProperties: { type: 'string' },
        minProperties: 1,
        description: `Maps a task's domain to the id of its ${kind}.`,
      },
      fallback: { type: 'string', description: `The id of the ${kind} for any other task.` },
    },
    required: ['domains'],
    additionalProperties: false,
  }) as const

export const routedIds = ({ domains, fallback }: Routes): string[] => [...Object.values(domains), fallback ?? []].flat()

export const routeOf = ({ domains, fallback }: Routes, { domain = '' }: Task): string | undefined =>
  Object.hasOwn(domains, domain) ? domains[domain] : fallback
