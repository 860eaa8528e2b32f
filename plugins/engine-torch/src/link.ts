// The connection to one rank.
import { InputError, messageOf } from '@rlvr/core'
import type { Member } from './gate.js'
import type { Answer, Args, Methods, Result } from './methods.js'
import { encode, FrameReader } from './wire.js'

export class OutOfMemory extends Error {}

export interface LinkEvents {
  /** The worker raised an error that leaves it in an unknown state. */
  onFault(link: Link, message: string): void
  onClose(link: Link): void
  onWarning(text: string): void
}

interface Waiter {
  method: string
  /** Whether the caller can carry on after running out of memory. */
  retries: boolean
  resolve(value: never): void
  reject(error: Error): void
}

export class Link {
  private readonly waiters: Waiter[] = []
  private death?: Error
  /** Seconds since the worker last answered, counted while a call is open. */
  silence = 0

  constructor(
    readonly member: Member,
    private readonly events: LinkEvents,
  ) {
    const reader = new FrameReader()
    member.socket.unref().on('close', () => events.onClose(this))
    member.socket.on('data', (chunk: Buffer) => {
      try {
        for (const answer of reader.push(chunk)) this.receive(answer as Answer)
      } catch (error) {
        events.onFault(this, messageOf(error))
      }
    })
  }

  /** The method of the call that is open, if any. */
  get doing(): string | undefined {
    return this.waiters[0]?.method
  }

  call<Name extends keyof Methods>(method: Name, args: Args<Name>, retries = false): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      if (this.death) throw this.death
      this.member.socket.write(encode({ method, args }))
      this.waiters.push({ method, retries, resolve, reject })
    })
  }

  /** Fails every call from now on. Only a worker that is told to `close` ends with success. */
  end(error: Error, isOrderly: boolean): void {
    this.death ??= error
    for (const { reject } of this.waiters.splice(0)) reject(error)
    if (isOrderly) this.dismiss()
    else this.member.socket.destroy()
  }

  /** Tells the worker to end. */
  dismiss(): void {
    this.member.socket.end(encode({ method: 'close' })).unref()
  }

  private receive({ value, failure, warnings }: Answer): void {
    this.silence = 0
    for (const text of warnings) this.events.onWarning(text)
    if (!failure) this.waiters.shift()?.resolve(value as never)
    else if (failure.kind === 'input') this.waiters.shift()?.reject(new InputError(failure.message))
    else if (failure.kind === 'fault') this.events.onFault(this, failure.message)
    else if (this.waiters[0]?.retries) this.waiters.shift()?.reject(new OutOfMemory(failure.message))
    else {
      const fix = 'Lower engine.memory, or shard the model over more devices with engine.parallel=fsdp.'
      this.events.onFault(this, `${failure.message}\n${fix}`)
    }
  }
}
