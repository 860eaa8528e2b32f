// Puts a cache in front of a judge. Its file of verdicts is also a supervised data set.
import { createHash } from 'node:crypto'
import { join, resolve } from 'node:path'
import type { Need, PluginContext } from '@rlvr/core'
import type { Row } from '@rlvr/run'
import { Journal } from './journal.js'
import { type Failure, isFailure, type Judge, type Ruling, type Writing } from './judge.js'

export const folderOption = {
  type: 'string',
  minLength: 1,
  description: "Where verdicts and rubrics are kept. By default in the run's folder, and outside training nowhere.",
} as const

/** Late, so that only training has one: `check`, `eval` and `verify` open no run folder. */
export const storeNeed: Need = { kind: 'store', optional: true, late: true }

export interface CacheOptions {
  /** The model, for people who read the files. */
  name: string
  /** All that decides the answers besides the prompt. */
  identity: unknown
  folder: string | undefined
  /** Answers cost nothing and depend slightly on their batch, so a resume forgets those after its checkpoint. */
  rewinds?: boolean
}

const turns = (prompt: string, reply: string): Row[] => [
  { role: 'user', content: prompt },
  { role: 'assistant', content: reply },
]

const replyOf = ({ messages }: Row): unknown => (Array.isArray(messages) ? messages.at(-1)?.content : undefined)

function readRuling(row: Row): Ruling | undefined {
  const [reply, { probability }] = [replyOf(row), row]
  if (reply !== 'YES' && reply !== 'NO') return undefined
  const isKnown = typeof probability === 'number' && probability >= 0 && probability <= 1
  return { yes: reply === 'YES', ...(isKnown && { probability }) }
}

function readWriting(row: Row): Writing | undefined {
  const text = replyOf(row)
  return typeof text === 'string' ? { text, cutOff: row.cutOff === true } : undefined
}

export async function withCache(ctx: PluginContext, judge: Judge, options: CacheOptions): Promise<Judge> {
  const { name, identity, folder, rewinds } = options
  const [verdicts, rubrics] = [new Journal(readRuling, ctx.log.warn), new Journal(readWriting, ctx.log.warn)]
  const keyOf = (...parts: unknown[]): string =>
    createHash('sha256')
      .update(JSON.stringify([identity, ...parts]))
      .digest('base64url')

  async function open(path: string | undefined, limits: number[] = []): Promise<void> {
    if (path === undefined) return
    await verdicts.open(join(path, 'verdicts.jsonl'), limits[0])
    await rubrics.open(join(path, 'rubrics.jsonl'), limits[1])
  }
  let opened = folder === undefined ? undefined : open(resolve(ctx.baseOf('folder'), folder))
  await opened

  let saved = [0, 0]
  ctx.on('checkpoint', (state) => {
    if (rewinds) state[ctx.id] = opened ? [verdicts.size, rubrics.size] : saved
  })
  ctx.on('restore', (state) => {
    saved = (state[ctx.id] as number[] | undefined) ?? saved
  })
  function ready(): Promise<void> {
    const run = ctx.find('store')?.folder
    opened ??= open(run && join(run, ctx.id), rewinds ? saved : [])
    return opened
  }

  const counts = reportCounts(ctx)
  const running = new Map<string, Promise<object>>()
  /** Equal calls in flight share one answer. A failure is never kept. */
  function once<T extends object>(key: string, work: () => Promise<T | Failure>, keep: (value: T) => void) {
    if (running.has(key)) counts.cached++
    else {
      counts.calls++
      const settled = work().then((result) => {
        if (isFailure(result)) counts.failures++
        else keep(result)
        return result
      })
      running.set(
        key,
        settled.finally(() => running.delete(key)),
      )
    }
    return running.get(key) as Promise<T | Failure>
  }
  function hit<T>(value: T): T {
    counts.cached++
    return value
  }

  return {
    async ask(prompt, wanted) {
      await ready()
      const key = keyOf(prompt)
      const known = verdicts.get(key)
      if (known && (known.probability !== undefined || !wanted.probability)) return hit(known)
      return once<Ruling>(
        `${key} ${wanted.probability}`,
        () => judge.ask(prompt, wanted),
        ({ yes, probability }) =>
          verdicts.add(key, { judge: name, probability, messages: turns(prompt, yes ? 'YES' : 'NO') }),
      )
    },
    async write(prompt, wanted) {
      await ready()
      const key = keyOf(prompt, wanted.maxTokens)
      const known = rubrics.get(key)
      if (known) return hit(known)
      return once<Writing>(
        key,
        () => judge.write(prompt, wanted),
        ({ text, cutOff }) => rubrics.add(key, { judge: name, cutOff, messages: turns(prompt, text) }),
      )
    },
  }
}

/** Each step's figures cover its own episodes, and no evaluation before it. */
function reportCounts(ctx: PluginContext): Record<'calls' | 'cached' | 'failures', number> {
  const counts = { calls: 0, cached: 0, failures: 0 }
  let isStepOpen = false
  ctx.on('tasks', () => {
    if (!isStepOpen) Object.assign(counts, { calls: 0, cached: 0, failures: 0 })
    isStepOpen = true
  })
  ctx.on('advantages', () => {
    isStepOpen = false
    ctx.report(Object.fromEntries(Object.entries(counts).map(([name, count]) => [`${ctx.id}/${name}`, count])))
  })
  return counts
}
