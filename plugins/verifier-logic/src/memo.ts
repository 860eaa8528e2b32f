const SIZE = 128

/** Keeps the latest results, since a group's episodes all ask about one task. A failure is not kept. */
export function createMemo<T>(): (key: unknown, compute: () => Promise<T>) => Promise<T> {
  const results = new Map<string, Promise<T>>()
  return (key, compute) => {
    const text = JSON.stringify(key)
    let result = results.get(text)
    if (!result) {
      result = compute()
      if (results.size >= SIZE) results.delete(results.keys().next().value!)
      results.set(text, result)
      result.catch(() => results.delete(text))
    }
    return result
  }
}
