// llama.cpp's server for one test.
import { startLlamaServer } from '@rlvr/plugin-export-gguf'
import { onTestFinished, type TestContext } from 'vitest'
import { needLlamaServer } from './needs.js'

export async function serveGguf(context: TestContext, file: string, ...flags: string[]) {
  needLlamaServer(context)
  const server = (await startLlamaServer(file, ['--cache-ram', '0', ...flags]))!
  onTestFinished(server.close)
  // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
  return { ...server, post: server.post<any> }
}
