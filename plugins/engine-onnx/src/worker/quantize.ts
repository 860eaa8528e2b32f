// Rounds the frozen matrices to int8 as they are read.
import { FULL, HALF, overflowProgram, quantizeProgram } from '../graph/int8.js'
import { discard } from './garbage.js'
import { type Feeds, type Floats, floats, rowsOf, spansOf } from './rows.js'
import { type Hardware, openSession, type Session } from './session.js'

/** Floats that are rounded at once. */
const AT_ONCE = 2 ** 21

/** The largest level that activations may have on this processor. */
export async function peakLevel(): Promise<number> {
  const [session, size] = [await openSession(overflowProgram, { threads: 1 }), 64]
  const x = { shape: [size, size], data: new Uint8Array(size ** 2).fill(2 * FULL + 1) }
  const { sums } = await session.run({ x, levels: { ...x, data: new Int8Array(size ** 2).fill(FULL) } })
  await session.release()
  return sums!.data[0] === size * (2 * FULL + 1) * FULL ? FULL : HALF
}

export class Quantizer {
  private readonly sessions = new Map<number, Session>()

  constructor(private readonly hardware: Hardware) {}

  /** What `int8Projection` takes in place of the matrix `name`. */
  async feedsOf(name: string, matrix: Floats): Promise<Feeds> {
    const [outputs = 0, inputs = 0] = matrix.shape
    if (!this.sessions.has(inputs)) this.sessions.set(inputs, await openSession(quantizeProgram(inputs), this.hardware))
    const [levels, scales] = [{ shape: [inputs, outputs], data: new Int8Array(inputs * outputs) }, floats(outputs)]
    for (const [start, end] of spansOf(outputs, Math.ceil(AT_ONCE / inputs))) {
      const part = await this.sessions.get(inputs)!.run({ weights: rowsOf(matrix, start, end) })
      scales.data.set(part.scales!.data, start)
      for (let row = 0; row < inputs; row++) {
        levels.data.set(
          part.levels!.data.subarray(row * (end - start), (row + 1) * (end - start)),
          row * outputs + start,
        )
      }
      discard(part.levels!.data)
    }
    return { [`${name}.levels`]: levels, [`${name}.scales`]: scales }
  }

  async release(): Promise<void> {
    for (const session of this.sessions.values()) await session.release()
  }
}
