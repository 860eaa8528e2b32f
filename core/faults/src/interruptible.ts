import { createContext, Script } from 'node:vm'

let guard: { script: Script; context: { work?: () => unknown } } | undefined

/** A timer cannot end a busy loop, but `vm` can, up to the first `await` of the code that it calls. */
export function interruptible<T>(work: () => T, seconds: number, onTimeout: () => T): T {
  guard ??= { script: new Script('work()'), context: createContext() }
  guard.context.work = work
  try {
    return guard.script.runInContext(guard.context, { timeout: Math.ceil(seconds * 1000) })
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return onTimeout()
    throw error
  }
}
