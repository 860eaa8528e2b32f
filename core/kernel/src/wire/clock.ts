import type { Metrics } from '@rlvr/contracts'

/** Wall time by owner. Each moment goes to the newest call still running, so nested and parallel calls count once. */
export class Clock {
  private readonly running: { owner: string }[] = []
  private seconds = new Map<string, number>()
  private since = performance.now()

  /** Charges `work` to `owner`, until its promise settles if it returns one. */
  time<T>(owner: string, work: () => T): T {
    const call = { owner }
    const end = (): void => {
      this.settle()
      this.running.splice(this.running.lastIndexOf(call), 1)
    }
    this.settle()
    this.running.push(call)
    let result: T | undefined
    try {
      result = work()
      return result
    } finally {
      if (result instanceof Promise) result.then(end, end)
      else end()
    }
  }

  /** `service`, with every call of a method charged to `owner`. */
  watch<Service extends object>(owner: string, service: Service): Service {
    // An heir is the target, because a proxy may not stand in for the methods of a frozen object.
    return new Proxy(Object.create(service), {
      get: (_, key) => {
        const member: unknown = Reflect.get(service, key)
        if (typeof member !== 'function') return member
        return (...args: unknown[]) => this.time(owner, () => member.apply(service, args))
      },
    })
  }

  /** The seconds since the last call. */
  take(): Metrics {
    this.settle()
    const taken = Object.fromEntries(this.seconds)
    this.seconds = new Map()
    return taken
  }

  private settle(): void {
    const [now, owner] = [performance.now(), this.running.at(-1)?.owner]
    if (owner !== undefined) this.seconds.set(owner, (this.seconds.get(owner) ?? 0) + (now - this.since) / 1000)
    this.since = now
  }
}
