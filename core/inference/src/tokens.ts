import type { Sampler, TokenStream } from '@rlvr/core'

/** The sampler's own stream, or else whole replies. */
export const streamOf = (sampler: Sampler): TokenStream =>
  sampler.stream?.bind(sampler) ??
  async function* ({ seed, ...request }, signal) {
    const [{ tokens, logprobs, stop }] = (await sampler.sample([{ ...request, seeds: [seed] }], { signal })).flat() as [
      Awaited<ReturnType<Sampler['sample']>>[0][0],
    ]
    yield* tokens.map((id, at) => ({ id, logprob: logprobs[at]!, ...(at === tokens.length - 1 && { stop }) }))
  }
