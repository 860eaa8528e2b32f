export interface Limits {
  /** Replies that are generated at once. */
  concurrency: number
  /** Replies that may wait for a place among those. */
  queue: number
  connections: number
  bodyBytes: number
  /** Levels of JSON in a body. */
  depth: number
  /** JSON values in a body. Each costs time to check. */
  values: number
  /** For a request to arrive. */
  requestSeconds: number
  /** For which a client may take none of what is sent to it. */
  stallSeconds: number
  /** Of the stored responses, whose oldest give way. */
  storeBytes: number
}

export const LIMITS: Readonly<Limits> = {
  concurrency: 32,
  queue: 256,
  connections: 1024,
  bodyBytes: 4 * 2 ** 20,
  depth: 64,
  values: 250_000,
  requestSeconds: 60,
  stallSeconds: 30,
  storeBytes: 32 * 2 ** 20,
}
