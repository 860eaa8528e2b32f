// The kit declares its tests to vitest when that is running, and to Node's own runner otherwise.

interface Runner {
  describe(name: string, body: () => void): unknown
  it(name: string, options: { timeout: number }, body: () => Promise<void>): unknown
  afterAll(body: () => Promise<void>): unknown
}

async function findRunner(): Promise<Runner> {
  // Named by a variable, so that neither the compiler nor a bundler needs the optional package.
  const vitest = 'vitest'
  if ('__vitest_worker__' in globalThis) return import(vitest)
  const { describe, it, after } = await import('node:test')
  return { describe, it, afterAll: after }
}

const runner = await findRunner()
const TIMEOUT_MS = 180_000

/** Declares tests that share one subject, which is opened for the first that runs and closed after the last. */
export function suite<Subject extends { close(): Promise<void> }>(
  name: string,
  open: () => Promise<Subject>,
  tests: [name: string, check: (subject: Subject) => Promise<void>][],
): void {
  runner.describe(name, () => {
    let opening: Promise<Subject> | undefined
    for (const [name, check] of tests) {
      runner.it(name, { timeout: TIMEOUT_MS }, async () => {
        opening ??= open()
        await check(await opening)
      })
    }
    runner.afterAll(async () => (await opening?.catch(() => undefined))?.close())
  })
}
