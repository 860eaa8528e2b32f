// The sampler and the learner, as calls to the worker.
import type { Learner, Model, Sampler, Sequence, SequenceLoss, TokenScores } from '@rlvr/core'
import { hasJustStopped, readLoraState, tokenStream, withStops, writeLoraState } from '@rlvr/core/engines'
import type { CallOptions, WorkerClient } from './client.js'

export function createSampler(worker: WorkerClient, { tokenizer }: Model, contextLength: number): Sampler {
  let version = 0
  const findStops = (replies: { tokens: number[]; stop: string[] }[]): boolean[] =>
    replies.map(({ tokens, stop }) => hasJustStopped(tokens, stop, tokenizer))
  return {
    contextLength,
    async sample(requests, { signal, willTrain, onProgress, onReply } = {}) {
      const total = requests.reduce((count, { seeds }) => count + seeds.length, 0)
      const options = { signal, answer: findStops, onReply, onProgress: (done: number) => onProgress?.(done, total) }
      const completions = await worker.call('sample', [requests, version, willTrain], options)
      onProgress?.(total, total)
      return completions
    },
    // The tokenizer is in this process. The worker does not wait for it, and may draw a token past a stop string.
    stream: tokenStream(({ stop, ...request }, sink, over) =>
      worker.join(request, withStops(sink, stop, tokenizer), over),
    ),
    // The sampler reads the learner's own weights, so they can never be stale.
    async sync(published) {
      version = published
      await worker.call('forget', [])
    },
  }
}

/** Callers pass whole episodes; only these fields need to cross. */
const bare = (sequences: readonly Sequence[]): Sequence[] =>
  sequences.map(({ promptIds, tokens, spans }) => ({ promptIds, tokens, spans }))

const answering = (loss: SequenceLoss): CallOptions => ({
  answer: (scored: [number, TokenScores][]) => scored.map(([index, scores]) => loss(scores, index)),
})

export const createLearner = (worker: WorkerClient, model: Model, seed: number): Learner => ({
  score: (sequences, options = {}) => worker.call('score', [bare(sequences), options]),
  update: (sequences, loss, options) => worker.call('update', [bare(sequences), options], answering(loss)),
  gradient: (sequences, loss, options = {}) => worker.call('gradient', [bare(sequences), options], answering(loss)),
  snapshot: (name) => worker.call('snapshot', [name]),
  blend: (name, keep) => worker.call('blend', [name, keep]),
  revert: (name, keep) => worker.call('blend', ['policy', keep, name]),
  restart: () => worker.call('restart', []),
  getAdapter: () => worker.call('getAdapter', []),
  setAdapter: (adapter) => worker.call('setAdapter', [adapter]),
  save: async (folder, options) =>
    writeLoraState(model, folder, await worker.call('getState', []), { ...options, seed }),
  load: async (folder) => worker.call('setState', [await readLoraState(model, folder)]),
  memory: () => worker.call('memory', []),
})
