// Runs each part in a process of its own under node:test, and records its checks as they end.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from 'node:test'
import type { TestEvent } from 'node:test/reporters'
import { fileURLToPath } from 'node:url'
import { InputError, isInputError, messageOf } from '@rlvr/core'
import { inScratch } from '../bench/harness/scratch.js'
import type { Job } from './check.js'
import { inspect, type Machine } from './machine.js'
import { type Part, type Request, readRequest, USAGE } from './request.js'
import { type CheckResult, type PartResult, save } from './results.js'

const ENTRY = fileURLToPath(new URL('part.js', import.meta.url))

function checkOf({ type, data }: TestEvent & { type: 'test:pass' | 'test:fail' }): CheckResult {
  const check = { name: data.name, seconds: Math.round(data.details.duration_ms / 100) / 10 }
  if (data.skip) return { ...check, outcome: 'skipped', reason: String(data.skip) }
  if (type === 'test:pass') return { ...check, outcome: 'passed' }
  const { error } = data.details
  return { ...check, outcome: 'failed', reason: messageOf(error.cause ?? error) }
}

async function runPart(part: Part, request: Request, machine: Machine, signal: AbortSignal): Promise<PartResult> {
  const { device, python, out, only } = request
  const result: PartResult = { part: part.name, device, outcome: 'unfinished', seconds: 0, ...machine, checks: [] }
  const [began, log] = [performance.now(), join(out, `${part.name}.log`)]
  const record = () => save(out, Object.assign(result, { seconds: Math.round((performance.now() - began) / 1000) }))
  function say(text: string): void {
    console.log(text)
    appendFileSync(log, `${text}\n`)
  }
  writeFileSync(log, '')
  say(`\n== ${part.name}, on ${device === 'cuda' ? machine.cards[0] : 'the CPU'}`)
  await record()

  await inScratch(async (scratch) => {
    const devices = device === 'cuda' ? machine.cards.length : 2
    const job: Job = { ...part, device, devices, python, scratch }
    Object.assign(process.env, { RLVR_GPU_JOB: JSON.stringify(job), RLVR_PYTHON: python, HF_HUB_OFFLINE: '1' })
    const events: AsyncIterable<TestEvent> = run({ files: [ENTRY], signal, testNamePatterns: only })
    for await (const event of events) {
      if (event.type === 'test:stdout' || event.type === 'test:stderr') say(event.data.message.trimEnd())
      if (event.type === 'test:diagnostic' && event.data.message.startsWith('{')) {
        const notes: Pick<CheckResult, 'figures' | 'said'> = JSON.parse(event.data.message)
        Object.assign(result.checks.at(-1)!, notes)
        if (notes.figures) say(`         ${JSON.stringify(notes.figures)}`)
        await record()
      }
      if (event.type !== 'test:pass' && event.type !== 'test:fail') continue
      // A suite counts only if it fails by itself, as when its engine does not close.
      const isOwnFailure = event.type === 'test:fail' && !/subtests? failed/.test(event.data.details.error.message)
      if (event.data.details.type === 'suite' && !isOwnFailure) continue
      const check = checkOf(event)
      result.checks.push(check)
      say(`${check.outcome.padEnd(8)} ${check.name} (${check.seconds} s)${check.reason ? `: ${check.reason}` : ''}`)
      await record()
    }
  })
  const outcomes = result.checks.map(({ outcome }) => outcome)
  if (!signal.aborted)
    result.outcome = outcomes.includes('passed') && !outcomes.includes('failed') ? 'passed' : 'failed'
  await record()
  return result
}

async function runAll(request: Request): Promise<boolean> {
  const machine = inspect(request)
  try {
    mkdirSync(request.out, { recursive: true })
  } catch (error) {
    throw new InputError(`The results cannot be written: ${messageOf(error)}. Name another folder with --out.`)
  }
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort())
  const results: PartResult[] = []
  // A GPU may be lent only briefly, so a failure does not stop the later parts.
  for (const part of request.parts) {
    if (!stop.signal.aborted) results.push(await runPart(part, request, machine, stop.signal))
  }
  const lines = results.map(({ outcome, part, seconds }) => `${outcome.padEnd(8)} ${part} (${seconds} s)`)
  console.log(`\n${lines.join('\n')}\nThe results are in ${request.out}`)
  return !stop.signal.aborted && results.every(({ outcome }) => outcome === 'passed')
}

/** Returns the exit code. */
export async function main(args: string[]): Promise<number> {
  try {
    if (!args.includes('--help')) return (await runAll(readRequest(args))) ? 0 : 1
    console.log(USAGE)
    return 0
  } catch (error) {
    if (!isInputError(error)) throw error
    console.error(messageOf(error))
    return 2
  }
}
