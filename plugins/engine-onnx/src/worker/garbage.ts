// The collector does not hurry for buffers outside its heap, so gigabytes of dead ones would pile up.

const YOUNG_BYTES = 8 << 20
let bytes = 0

/** Frees buffers of any age. It takes twenty times as long as `tidy`. */
export const collect = (): void => globalThis.gc?.()

export function noteAllocated({ byteLength }: Float32Array): void {
  bytes += byteLength
}

/** Frees the new buffers once there are enough. Call it where few are in use, since those that outlive two calls grow old. */
export function tidy(): void {
  if (bytes < YOUNG_BYTES) return
  bytes = 0
  globalThis.gc?.({ type: 'minor' })
}
