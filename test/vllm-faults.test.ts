// The vLLM sampler against servers that fail, or that were started wrongly.
import { type Adapter, Kernel, type Learner, resolvePlan, type SampleRequest, withKernel } from '@rlvr/core'
import model from '@rlvr/plugin-model-hf'
import vllm from '@rlvr/plugin-sampler-vllm'
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { tinyAdapter, tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { useEngine } from './support/shared-engine.js'
import { useServers } from './support/vllm-run.js'

const serve = useServers()
const request: SampleRequest = { promptIds: [40, 41], seeds: [5, 6, 99, 2 ** 47], maxTokens: 3, temperature: 1 }

const engine = useEngine({ adapter: tinyAdapter() })
const source = { use: model, options: { name: tinyModel() } }
let expected: number[][]
let trained: Adapter
beforeAll(async () =>
  withKernel(await resolvePlan({ plugins: [engine()] }), {}, async (kernel) => {
    const [replies] = await (await kernel.get('sampler')).sample([request])
    expected = replies.map(({ tokens }) => tokens)
    trained = await (await kernel.get('learner')).getAdapter()
  }),
)
afterEach(() => vi.unstubAllEnvs())

async function connect(servers: { url: string }[], options: object = {}, learner: Partial<Learner> = {}) {
  const entry = { use: vllm, options: { servers: servers.map(({ url }) => url), ...options } }
  const said: string[] = []
  const reporter = { message: ({ text }: { text: string }) => said.push(text), progress() {} }
  const kernel = new Kernel(await resolvePlan({ plugins: [source, engine(learner), entry] }), { reporter })
  onTestFinished(() => kernel.close())
  const sampler = await kernel.get('sampler')
  await sampler.sync(0)
  const draw = async () => (await sampler.sample([request]))[0].map(({ tokens }) => tokens)
  return { sampler, draw, said }
}

const refusal = (pattern: RegExp) => ({ name: 'InputError', message: expect.stringMatching(pattern) })
const choice = (fields: object): [number, object] => [200, { choices: [fields] }]

describe('start-up refuses', () => {
  test('a full-weight run, before any request', async () => {
    const server = await serve()
    await expect(connect([server], {}, { trainsAllWeights: true })).rejects.toMatchObject(refusal(/trains all weights/))
    expect(server.requests).toEqual([])
  })

  test('a temperature over 2 in any stage, before any request', async () => {
    const server = await serve()
    const stages = [2, 2.5].map((temperature, at) => ({
      stage: `s${at}`,
      plugins: [{ id: 'run', options: { temperature } }],
    }))
    const plan = await resolvePlan({
      plugins: [source, engine(), { use: vllm, options: { servers: server.url } }, ...stages],
    })
    await expect(withKernel(plan, {}, (kernel) => kernel.get('sampler'))).rejects.toMatchObject(
      refusal(/at most 2, not 2.5\. Lower run.temperature in the stage "s1"/),
    )
    expect(server.requests).toEqual([])
  })

  test("an evaluation's temperature over 2", async () => {
    const { sampler } = await connect([await serve()])
    await expect(sampler.sample([{ ...request, temperature: 3 }])).rejects.toMatchObject(refusal(/eval.temperature/))
    expect(await sampler.sample([{ ...request, temperature: 2 }])).toHaveLength(1)
  })

  test.for([
    ['fixed adapters', { fixedAdapters: true }, /VLLM_ALLOW_RUNTIME_LORA_UPDATING/],
    ['too low a rank', { maxLoraRank: 1 }, /--max-lora-rank of 4/],
    ['a missing key', { apiKey: 'right' }, /answers 401.*VLLM_API_KEY/],
  ] as const)('a server with %s', async ([, flags, message]) => {
    await expect(connect([await serve(flags)])).rejects.toMatchObject(refusal(message))
  })

  test('a wrong key, without repeating it', async () => {
    vi.stubEnv('OTHER_KEY', 'hunter2')
    const error = await connect([await serve({ apiKey: 'right' })], { apiKeyEnv: 'OTHER_KEY' }).catch((error) => error)
    expect(error.message).toContain('Bearer [secret]')
  })

  test('servers that are all down, that ignore the adapter, or that differ in their logprobs', async () => {
    const [down, deaf] = [await serve(), await serve()]
    down.intercept = () => 'reset'
    deaf.isStuck = true
    await expect(connect([down])).rejects.toMatchObject(refusal(/cannot be reached.*Start vLLM first/))
    await expect(connect([deaf])).rejects.toMatchObject(refusal(/another model or revision, or ignores the adapter/))
    await expect(connect([await serve(), await serve({ processed: true })])).rejects.toThrow(/--logprobs-mode/)
  })
})

describe('the replies are the same', () => {
  test.for([
    ['drops connections', 'reset'],
    ['is overloaded', [503, 'busy']],
    ['sends a web page', [200, '<html>']],
    ['aborts', choice({ finish_reason: 'abort', token_ids: [], logprobs: { token_logprobs: [] } })],
    ['loses logprobs', choice({ finish_reason: 'stop', token_ids: [7, 2], logprobs: { token_logprobs: [-1] } })],
  ] as const)('when one server of two %s', async ([, fault]) => {
    const [bad, good] = [await serve(), await serve()]
    const { draw, said } = await connect([bad, good])
    bad.intercept = () => fault as never
    expect(await draw()).toEqual(expected)
    expect(said).toEqual([expect.stringContaining(`${bad.url} `)])
  })

  test('when the only server restarts, and forgets the adapter', async () => {
    const server = await serve()
    const { draw } = await connect([server])
    server.adapters.clear()
    expect(await draw()).toEqual(expected)
  })

  test('when a server that was down at the start is later the only one', async () => {
    const [late, early] = [await serve(), await serve()]
    late.intercept = () => 'reset'
    const { draw } = await connect([late, early])
    ;[late.intercept, early.intercept] = [undefined, () => 'reset']
    expect(await draw()).toEqual(expected)
  })
})

test('a reply that always fails is given up, with the last cause', async () => {
  const server = await serve()
  const { draw } = await connect([server], { retries: 1 })
  server.intercept = (_, { seed }) => (seed === 99 ? [500, { error: 'engine died' }] : undefined)
  await expect(draw()).rejects.toThrow(/failed 2 times.*answers 500 \(engine died\)/)
})

test('a server that hangs meets the deadline', async () => {
  const server = await serve()
  server.intercept = (path) => (path === '/v1/completions' ? 'hang' : undefined)
  // On a slow machine the deadline may pass for an earlier route, with the same words.
  await expect(connect([server], { timeout: 0.5, wait: 0.1 })).rejects.toThrow(/does not respond within 0.5 s/)
})

test('requests keep to the limit at once, and an abort ends them all', async () => {
  const server = await serve()
  const { sampler, draw } = await connect([server], { concurrency: 2 })
  const [controller, before] = [new AbortController(), server.sent('completions').length]
  server.intercept = () => {
    if (server.sent('completions').length === before + 2) setTimeout(() => controller.abort(), 50)
    return 'hang'
  }
  await expect(sampler.sample([request], controller)).rejects.toMatchObject({ name: 'AbortError' })
  expect(server.sent('completions')).toHaveLength(before + 2)
  server.intercept = undefined
  expect(await draw()).toEqual(expected)
})

test('other weights get another name, even at the same version', async () => {
  const server = await serve()
  let adapter = trained
  const { sampler, draw } = await connect([server], {}, { getAdapter: async () => adapter })
  await sampler.sync(0)
  expect([await draw(), server.sent('load_lora_adapter').length]).toEqual([expected, 1])
  adapter = { ...adapter, alpha: 600 }
  await sampler.sync(0)
  expect(await draw()).not.toEqual(expected)
})

test('servers may see the folder under another path, and one that cannot see it is told of', async () => {
  const folder = scratch()
  const server = await serve({ mount: (path) => path.replace(/^(\/mounted)?/, (found) => (found ? folder : '/none')) })
  expect(await (await connect([server], { folder, serverFolder: '/mounted' })).draw()).toEqual(expected)
  await expect(connect([server], { folder })).rejects.toMatchObject(refusal(/must be able to read.*"folder"/))
})

test("replies keep within the server's context, and a decoding strategy runs on the engine", async () => {
  const server = await serve({ maxModelLen: 40 })
  const { sampler } = await connect([server])
  const long = { ...request, seeds: [1], promptIds: Array(38).fill(40), ignoreStopIds: true }
  expect(await sampler.sample([long])).toMatchObject([[{ tokens: { length: 2 }, stop: 'length' }]])
  await expect(sampler.sample([{ ...long, promptIds: Array(40).fill(40) }])).rejects.toThrow(/--max-model-len/)

  const module = `data:text/javascript,${encodeURIComponent('export default (settings) => () => settings')}`
  const [steered] = await sampler.sample([{ ...request, decoding: { module, options: { temperature: 0 } } }])
  expect(new Set(steered.map(({ tokens }) => String(tokens))).size).toBe(1)
})
