// The Snips run in llama.cpp and in Ollama, asked with a bare user message and no settings, against `rlvr eval`.
import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rlvr } from '../../support/cli.js'
import { serveGguf } from '../../support/llama-server.js'
import { needLlamaServer } from '../../support/needs.js'
import { startOllama } from '../../support/ollama.js'
import { scratch } from '../../support/scratch.js'
import { needSnips } from '../../support/snips.js'

/** conda-forge's llama.cpp has slow kernels of its own, and uses MKL for a batch of 32 or more. */
const [LLAMA_CPP_SLOTS, OLLAMA_SLOTS] = [96, 8]
/** The two run side by side, and their threads crawl when they must share cores. */
const THREADS = Math.max(1, availableParallelism() >> 1)

type Post = (path: string, body: object) => Promise<{ choices: [{ message: { content: string } }] }>

async function answersOf(post: Post, slots: number, questions: string[]): Promise<string[]> {
  const [waiting, texts] = [questions.entries(), [] as string[]]
  async function work() {
    for (const [at, content] of waiting) {
      const { choices } = await post('/v1/chat/completions', { model: 'snips', messages: [{ role: 'user', content }] })
      texts[at] = choices[0].message.content
    }
  }
  await Promise.all(Array.from({ length: slots }, work))
  return texts
}

test.for([
  ['f16', 1],
  ['q8_0', 3],
  ['f32', 1],
] as const)('%s is within %d points of rlvr eval', async ([precision, points], context) => {
  needLlamaServer(context)
  const [ollama, snips, out] = [await startOllama(context, OLLAMA_SLOTS), await needSnips(context), scratch()]
  const result = await rlvr(['export', snips.folder, '--format', 'gguf', '--precision', precision, '--out', out])
  expect(result.code, result.stderr).toBe(0)
  const file = join(out, 'model.gguf')
  const about = { precision, bytes: statSync(file).size }

  appendFileSync(join(out, 'Modelfile'), `PARAMETER num_thread ${THREADS}\n`)
  await ollama.create('snips', out)
  const [, cap] = /^llama-server .* -n (\d+)/m.exec(readFileSync(join(out, 'README.md'), 'utf8'))!
  const sizes = `--threads ${THREADS} --parallel ${LLAMA_CPP_SLOTS} --ctx-size ${256 * LLAMA_CPP_SLOTS} --kv-unified`
  const llamaCpp = await serveGguf(context, file, '-n', cap!, ...sizes.split(' '))

  const compare = async (runtime: string, post: Post, slots: number) =>
    snips.compare(runtime, await answersOf(post, slots, snips.questions), points, about)
  const results = await Promise.allSettled([
    compare('Ollama', ollama.post, OLLAMA_SLOTS),
    compare('llama.cpp', llamaCpp.post, LLAMA_CPP_SLOTS),
  ])
  expect(results.filter(({ status }) => status === 'rejected')).toEqual([])
})
