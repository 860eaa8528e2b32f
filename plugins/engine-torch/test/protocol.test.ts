// The frames and the handshake, with the real worker. It loads PyTorch only when asked to open a model.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { connect } from 'node:net'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { expect, onTestFinished, type TestContext, test } from 'vitest'
import { needPython } from '../../../test/support/needs.js'
import { Gate } from '../src/gate.js'
import { WORKER } from '../src/python.js'
import { Ranks } from '../src/ranks.js'
import { encode, FrameReader } from '../src/wire.js'

const TOKEN = 'the token of this test'

async function openGate() {
  const warnings: string[] = []
  const gate = new Gate(TOKEN, (text) => warnings.push(text))
  onTestFinished(() => gate.close())
  return { gate, warnings, port: await gate.listen('127.0.0.1', 0) }
}

function runWorker(context: TestContext, port: number, env: object = {}, flags: string[] = []) {
  const running = promisify(execFile)(needPython(context), [...flags, WORKER, `--connect=127.0.0.1:${port}`], {
    env: { ...process.env, RLVR_TOKEN: TOKEN, ...env },
  })
  onTestFinished(() => void running.child.kill('SIGKILL'))
  const ended = running.then(
    ({ stderr }) => ({ code: 0, stderr }),
    ({ code, stderr }) => ({ code, stderr }),
  )
  return Object.assign(ended, { child: running.child })
}

test('messages survive any cut of the stream', () => {
  const messages = [
    { text: 'é🙂', odd: Float32Array.of(Number.NaN, -0.5, Number.POSITIVE_INFINITY), none: new Int32Array(0) },
    { nested: [Int32Array.of(1, -2, 3).subarray(1), null] },
  ]
  const bytes = Buffer.concat(messages.map(encode))
  const property = fc.property(fc.uniqueArray(fc.nat(bytes.length)), (cuts) => {
    const [edges, reader] = [[0, ...cuts.sort((a, b) => a - b), bytes.length], new FrameReader()]
    expect(edges.slice(1).flatMap((end, at) => [...reader.push(bytes.subarray(edges[at], end))])).toEqual(messages)
  })
  fc.assert(property, { seed: 1 })
})

test('another version, another protocol, a long hello and a wrong token are refused by name', async (context) => {
  const { gate, port, warnings } = await openGate()
  const newer = encode({})
  newer.writeUInt32LE(3, 4)
  for (const bytes of [newer, Buffer.from('GET / HTTP/1.1\r\n\r\n'), encode('x'.repeat(5000)), encode(null)]) {
    const socket = connect(port, '127.0.0.1').resume()
    socket.write(bytes)
    await once(socket, 'close')
  }
  const { code, stderr } = await runWorker(context, port, { RLVR_TOKEN: 'another token' })
  expect([code, stderr]).toEqual([1, expect.stringMatching(/cannot join the run.*RLVR_TOKEN is not the run's/)])
  const reasons = [/protocol 3, and this run 2/, /does not speak/, /over 4096 bytes/, /RLVR_TOKEN/, /RLVR_TOKEN/]
  expect(warnings).toEqual(reasons.map((reason) => expect.stringMatching(reason)))
  expect(gate.headcount).toBe('no rank has')
})

test('a worker ends well when told to, and by itself when the run has gone', async (context) => {
  for (const isOrderly of [true, false]) {
    const { gate, port } = await openGate()
    const worker = runWorker(context, port)
    const members = await gate.full
    if (isOrderly) await new Ranks(members, undefined, { shards: false, timeout: 60 }).close()
    else members[0]!.socket.destroy()
    expect((await worker).code).toBe(isOrderly ? 0 : 1)
  }
})

test('a worker that has joined outlasts stop signals, and a closed terminal', async (context) => {
  if (process.platform === 'win32') context.skip('needs POSIX signals')
  const { gate, port } = await openGate()
  const { child } = runWorker(context, port, {}, ['-S'])
  const ranks = new Ranks(await gate.full, undefined, { shards: false, timeout: 60 })
  await expect(ranks.all('open', {} as never)).rejects.toThrow(/No module named/)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) child.kill(signal)
  child.stderr!.destroy()
  await expect(ranks.all('memory', {})).rejects.toThrow(/worker failed in "memory": AttributeError/)
})

test('a rank that hangs is named at the deadline', async (context) => {
  if (process.platform === 'win32') context.skip('needs POSIX signals')
  const { gate, port } = await openGate()
  const workers = [0, 1].map((RANK) => runWorker(context, port, { RANK, WORLD_SIZE: 2 }))
  const ranks = new Ranks(await gate.full, undefined, { shards: false, timeout: 1 })
  workers[1]!.child.kill('SIGSTOP')
  const lanes = [[].values(), [async (call) => void (await call('memory', {}))].values()]
  await expect(ranks.travel(lanes, async () => {})).rejects.toThrow(/rank 1 .* in "memory" did not respond for 1 s/)
  expect((await workers[0]!).code).toBe(1)
})

test('a Python without PyTorch is told what to install, and a fault brings its own text', async (context) => {
  const { gate, port } = await openGate()
  // -S leaves the installed packages out.
  runWorker(context, port, {}, ['-S'])
  const ranks = new Ranks(await gate.full, undefined, { shards: false, timeout: 60 })
  await expect(ranks.all('open', {} as never)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/No module named 'torch'.*pip install -r .*requirements.txt/),
  })
  await expect(ranks.all('memory', {})).rejects.toThrow(/worker failed in "memory": AttributeError/)
})
