// Two real torchrun processes on gloo, against one.
import { expect, test } from 'vitest'
import { byPeftName, smoothAdam, unevenBatch, unevenLoss, worstDistance } from './support/compare.js'
import {
  expectStreamsAsSampled,
  gradientOf,
  isRunning,
  type Opened,
  openTorch,
  parentOf,
  repliesOf,
  STOP_SIGNALS,
  warmUp,
  workersOf,
} from './support/torch.js'

const batch = unevenBatch()
/** One sequence leaves a rank with nothing, and so does one reply. */
const lone = batch.slice(0, 1)

async function resultsOf(engine: Opened) {
  const { learner, sampler } = engine
  await warmUp(engine)
  const tensors = {
    whole: await gradientOf(engine, batch),
    'one share empty': await gradientOf(engine, lone),
    critic: await gradientOf(engine, batch, 'critic'),
  }
  const replies = [
    await repliesOf(engine),
    (await sampler.sample([{ promptIds: [5, 6], seeds: [1], maxTokens: 5, temperature: 1 }]))[0]![0]!.tokens,
  ]
  const broken = learner.update(
    batch,
    (scores, at) => (at === 5 ? expect.fail('a broken loss') : unevenLoss(scores, at)),
    {
      optimizer: smoothAdam,
    },
  )
  await expect(broken).rejects.toThrow('a broken loss')
  const update = await learner.update(batch, unevenLoss, { optimizer: smoothAdam })
  return { tensors: { ...tensors, stepped: byPeftName(await learner.getAdapter()) }, replies, update }
}

test('DDP and FSDP give what one process gives, and a killed rank is named', { timeout: 600_000 }, async (context) => {
  const alone = await openTorch(context)
  const expected = await resultsOf(alone)
  await alone.close()

  for (const parallel of ['ddp', 'fsdp']) {
    // So little memory that ranks make unequal numbers of passes, and recompute their longest sequences.
    const pair = await openTorch(context, { processes: 2, parallel, memory: 0.5 })
    await expectStreamsAsSampled(pair, parallel)
    expect(pair.said[0]).toContain(`2 ranks (${parallel.toUpperCase()})`)
    const pids = workersOf()
    expect(pids).toHaveLength(2)
    // A scheduler signals every process, and the run must still be able to save through them.
    for (const pid of [...pids, parentOf(pids[0]!)]) for (const signal of STOP_SIGNALS) process.kill(pid, signal)
    const { tensors, replies, update } = await resultsOf(pair)
    for (const name of Object.keys(tensors) as (keyof typeof tensors)[]) {
      const distance = worstDistance(tensors[name], expected.tensors[name])
      await context.annotate(`${parallel}, ${name}: ${distance.toExponential(1)}`)
      expect(distance).toBeLessThan(1e-4)
    }
    expect(replies).toEqual(expected.replies)
    expect(update.loss).toBe(batch.length)
    expect(update.gradNorm / expected.update.gradNorm).toBeCloseTo(1, 4)

    const killing = pair.learner.gradient(batch, (scores, at) => {
      if (at === 0) process.kill(pids[1]!, 'SIGKILL')
      return unevenLoss(scores, at)
    })
    await expect(killing).rejects.toThrow(new RegExp(`rank \\d \\(.*, pid ${pids[1]}\\) died.*SIGKILL`, 's'))
    await pair.close()
    await expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([])
  }
})
