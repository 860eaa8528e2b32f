import { useLayoutEffect, useRef } from 'preact/hooks'

/** Single keys, by `KeyboardEvent.key`. They rest while the reader types in a field. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions)
  latest.current = actions
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const field = (event.target as Element).closest<HTMLElement>('input:not([type=checkbox]), select, textarea')
      if (field && event.key === 'Escape') {
        event.preventDefault()
        field.blur()
      }
      const action = latest.current[event.key]
      if (!action || field || event.ctrlKey || event.metaKey || event.altKey) return
      event.preventDefault()
      action()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [])
}
