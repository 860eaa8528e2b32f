// The collector does not hurry for buffers outside its heap, so gigabytes of dead ones would pile up.

const MAX_BYTES = 128 << 20
let bytes = 0

export function collect(): void {
  bytes = 0
  globalThis.gc?.()
}

/** Notes a buffer that is no longer needed, and collects once there are enough. */
export function discard({ byteLength }: Float32Array): void {
  bytes += byteLength
  if (bytes >= MAX_BYTES) collect()
}
