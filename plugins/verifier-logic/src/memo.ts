import { LRUCache } from 'lru-cache'

/** Keeps the latest results, since a group's episodes all ask about one task. A failure is not kept. */
export function memoized<Args extends unknown[], T extends object>(compute: (...args: Args) => Promise<T>) {
  const results = new LRUCache<string, T, unknown[]>({
    max: 128,
    // A result that is pushed out while it is awaited must still arrive.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => compute(...(context as Args)),
  })
  return (...context: Args): Promise<T> => results.forceFetch(JSON.stringify(context), { context })
}
