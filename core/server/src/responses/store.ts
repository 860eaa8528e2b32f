// Keeps recent responses and their items, which later requests name by id. Only the same key can read one.
import { LRUCache } from 'lru-cache'
import type { Turn } from '../backend.js'
import { ApiError } from '../errors.js'

interface Kinds {
  response: { response: { output: { id: string }[] }; conversation: Turn[] }
  item: object
}

export interface Shelf {
  put<Kind extends keyof Kinds>(kind: Kind, id: string, value: Kinds[Kind]): void
  /** `param` is the field that names it. */
  get<Kind extends keyof Kinds>(kind: Kind, id: string, param?: string): Kinds[Kind]
  delete(kind: keyof Kinds, id: string): void
}

/** About what the cache spends on an entry. */
const OVERHEAD = 128

/** Returns each key's shelf. They share `bytes`. */
export function createStore(bytes: number): (key: string) => Shelf {
  // Held as text, whose size is known.
  const cache = new LRUCache<string, string>({
    maxSize: bytes,
    sizeCalculation: (text, place) => OVERHEAD + 2 * (text.length + place.length),
  })
  return (key) => {
    const placeOf = (kind: string, id: string): string => JSON.stringify([key, kind, id])
    return {
      put: (kind, id, value) => cache.set(placeOf(kind, id), JSON.stringify(value)),
      delete: (kind, id) => cache.delete(placeOf(kind, id)),
      get(kind, id, param) {
        const text = cache.get(placeOf(kind, id))
        if (text !== undefined) return JSON.parse(text)
        const problem = `No ${kind} "${id}" is stored. Only recent ones are, so send the whole conversation.`
        throw new ApiError(404, `${kind}_not_found`, problem, param)
      },
    }
  }
}
