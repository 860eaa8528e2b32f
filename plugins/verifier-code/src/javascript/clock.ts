/** Time is CPU time, so that load changes no verdict. */
export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1e6
}

export class Clock {
  seconds = Number.POSITIVE_INFINITY

  /** The main thread watches `started`. */
  constructor(private readonly started: Float64Array) {}

  allow(seconds: number): void {
    this.seconds = seconds
    this.started[0] = cpuSeconds()
  }

  get spent(): number {
    return cpuSeconds() - this.started[0]!
  }
}
