// Controls that each set a parameter of the address.
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks'
import { visible } from '../format.js'
import type { Params } from '../source.js'

const TYPING_MS = 200

interface FieldProps {
  name: string
  label: string
  value: string | number | undefined
  apply(changes: Params): void
}

/** It applies once the typing pauses. */
export function Field({ name, label, placeholder = label, value = '', apply }: FieldProps & { placeholder?: string }) {
  const input = useRef<HTMLInputElement>(null)
  const timer = useRef<number | undefined>(undefined)
  useLayoutEffect(() => {
    if (timer.current === undefined) input.current!.value = String(value)
  }, [value])
  useEffect(() => () => clearTimeout(timer.current), [])
  function onInput(): void {
    clearTimeout(timer.current)
    timer.current = window.setTimeout(() => {
      timer.current = undefined
      apply({ [name]: input.current?.value })
    }, TYPING_MS)
  }
  const shared = { ref: input, id: `filter-${name}`, placeholder, 'aria-label': label, onInput }
  return name === 'text' ? (
    <input {...shared} type="search" maxLength={500} />
  ) : (
    <input {...shared} type="number" min={0} />
  )
}

export const focusSearch = (): void => document.getElementById('filter-text')?.focus()

export function Choice({ name, label, value = '', options, apply }: FieldProps & { options: string[][] }) {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => apply({ [name]: currentTarget.value })}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {visible(text)}
        </option>
      ))}
    </select>
  )
}
