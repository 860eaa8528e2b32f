import { once } from 'node:events'
import { appendFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { Kernel, type PluginContext, resolvePlan } from '@rlvr/core'
import { onTestFinished, vi } from 'vitest'
import trackers from '../src/index.js'

export const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 120_000, interval: 10 })

/** The plugin in a real kernel, with the run's hooks in the test's hands. */
export async function track(folder: string, options: Record<string, unknown>, resumedAt?: number) {
  const said: string[] = []
  const store = {
    name: 'store',
    kernel: '^1.0.0',
    lifetime: 'run' as const,
    provides: ['store' as const],
    hooks: { metrics: 'observe' as const },
    setup: (ctx: PluginContext) => ctx.provide('store', { folder, evaluations: async () => [] }),
  }
  const plan = await resolvePlan({ resume: resumedAt !== undefined, plugins: [store, { use: trackers, options }] })
  const kernel = new Kernel(plan, {
    reporter: { message: ({ level, text }) => said.push(`${level}: ${text}`), progress() {} },
  })
  await kernel.start()
  kernel.position.step = resumedAt ?? 0
  appendFileSync(join(folder, 'metrics.jsonl'), '')
  await kernel.emit('runStart', { resumed: resumedAt !== undefined })
  return {
    said,
    async steps(count: number) {
      for (let made = 0; made < count; made++) {
        const step = ++kernel.position.step
        appendFileSync(join(folder, 'metrics.jsonl'), `${JSON.stringify({ step, stage: 'train', reward: step / 2 })}\n`)
        await kernel.emit('metrics', { step, reward: step / 2 } as never)
      }
    },
    async end() {
      await kernel.emit('runEnd', { status: 'finished', steps: kernel.position.step })
      await kernel.close()
    },
  }
}

/** As much of MLflow as it takes to fail on demand. The real server is in test/full. */
export async function flakyMlflow() {
  const state = {
    mode: 'up' as 'up' | 'failing' | 'hanging' | 'locked',
    runs: [] as { steps: number[]; status?: string }[],
    authorization: undefined as string | undefined,
    workspaces: new Set<unknown>(),
    /** Runs before this one count as deleted. */
    oldest: 0,
  }
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? Object(await json(request).catch(() => ({}))) : {}
    state.authorization = request.headers.authorization
    state.workspaces.add(request.headers['x-mlflow-workspace'])
    if (state.mode === 'hanging') return
    if (state.mode !== 'up') return response.writeHead(state.mode === 'locked' ? 401 : 503).end('<h1>No</h1>')
    const run = state.runs[Number(body.run_id)]
    const newest = () => ({ info: { run_id: String(state.runs.length - 1) } })
    const replies: Record<string, () => unknown> = {
      'get-by-name': () => ({ experiment: { experiment_id: '1' } }),
      search: () => (state.runs.length > state.oldest ? { runs: [newest()] } : {}),
      create: () => state.runs.push({ steps: [] }) && { run: newest() },
      update: () => Object.assign(run!, { status: body.status }),
      'log-batch': () => ({
        count: run!.steps.push(...(body.metrics ?? []).map(({ step }: { step: number }) => step)),
      }),
    }
    response.end(JSON.stringify(replies[request.url!.split('?')[0]!.split('/').at(-1)!]!()))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return Object.assign(state, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` })
}
