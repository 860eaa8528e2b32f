// Rounds the frozen matrices to int8 as they are read.
import { type LevelType, overflowProgram, PEAK, panelOf, quantizeProgram } from '../graph/int8.js'
import { tidy } from './garbage.js'
import { type Feeds, type Floats, floats, spansOf } from './rows.js'
import { type Hardware, openSession, type Session } from './session.js'

/** Floats that are rounded at once. */
const AT_ONCE = 2 ** 21

/** Signed weights have the fastest kernels, so they are used unless their sums overflow on this processor. */
export async function levelType(): Promise<LevelType> {
  const [session, size] = [await openSession(overflowProgram, { threads: 1 }), 64]
  const x = { shape: [size, size], data: new Uint8Array(size ** 2).fill(2 * PEAK + 1) }
  const { sums } = await session.run({ x, levels: { ...x, data: new Int8Array(size ** 2).fill(PEAK) } })
  await session.release()
  return sums!.data[0] === size * (2 * PEAK + 1) * PEAK ? 'int8' : 'uint8'
}

export class Quantizer {
  private readonly sessions = new Map<number, Session>()

  constructor(
    private readonly hardware: Hardware,
    readonly type: LevelType,
  ) {}

  /** What `int8Projection` takes in place of the matrix `name`. */
  async feedsOf(name: string, matrix: Floats): Promise<Feeds> {
    const [outputs = 0, inputs = 0] = matrix.shape
    if (!this.sessions.has(inputs))
      this.sessions.set(inputs, await openSession(quantizeProgram(inputs, this.type), this.hardware))
    const width = panelOf(outputs)
    const [panels, size] = [Math.ceil(outputs / width), width * inputs]
    const Bytes = this.type === 'int8' ? Int8Array : Uint8Array
    const levels = { shape: [panels, inputs, width], data: new Bytes(panels * size) }
    const scales = floats(panels, 1, width)
    for (const [start, end] of spansOf(panels, Math.ceil(AT_ONCE / size))) {
      const weights = floats(end - start, width, inputs)
      weights.data.set(matrix.data.subarray(start * size, end * size))
      const part = await this.sessions.get(inputs)!.run({ weights })
      levels.data.set(part.levels!.data, start * size)
      scales.data.set(part.scales!.data, start * width)
      tidy()
    }
    return { [`${name}.levels`]: levels, [`${name}.scales`]: scales }
  }

  async release(): Promise<void> {
    for (const session of this.sessions.values()) await session.release()
  }
}
