// The recorded calls that let test/python/torch_replay.py check a device without Node. RLVR_RECORD=1 records them anew.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { Link } from '../../../plugins/engine-torch/dist/link.js'
import { encode, FrameReader } from '../../../plugins/engine-torch/dist/wire.js'
import { root } from '../../../scripts/workspace.js'
import { tinyModel } from '../../support/models.js'
import { needPython } from '../../support/needs.js'
import { gradientOf, openTorch, repliesOf, smoothAdam, unevenBatch, unevenLoss, warmUp } from '../../support/torch.js'

const file = join(root, 'test/fixtures/torch-calls.gz')

test('the recording holds the calls that the plugin makes today', async (context) => {
  const spy = vi.spyOn(Link.prototype, 'call')
  const [short, long] = [unevenBatch(1, 8), unevenBatch(3, 40)]

  const lora = await openTorch(context)
  await warmUp(lora)
  await repliesOf(lora, 2)
  await gradientOf(lora, [long[0]!, long[4]!])
  await gradientOf(lora, long, 'critic')
  await lora.learner.update(long, unevenLoss, { optimizer: smoothAdam })
  await lora.learner.blend('reference', 0.5)
  await lora.learner.score(short, { weights: 'reference' })

  const whole = await openTorch(context, { weights: 'all', recompute: true }, tinyModel('qwen3'))
  await whole.learner.update(long, unevenLoss, { optimizer: smoothAdam })
  await repliesOf(whole, 1)
  for (const weights of ['policy', 'reference']) await whole.learner.score(short, { weights })

  const records = spy.mock.calls.map(([method, args], at) => ({
    method,
    args: method === 'open' ? { ...args, folder: relative(root, args.folder) } : args,
    value: spy.mock.settledResults[at]!.value,
  }))
  if (process.env.RLVR_RECORD) writeFileSync(file, gzipSync(Buffer.concat(records.map(encode))))
  const outline = (calls: typeof records) =>
    calls.map(({ method, args }) => [method, Object.keys(args).filter((key) => args[key] !== undefined)])
  expect(outline([...new FrameReader().push(gunzipSync(readFileSync(file)))] as never)).toEqual(outline(records))
})

test('Python alone replays them', (context) => {
  const script = join(root, 'test/python/torch_replay.py')
  const env = { ...process.env, OMP_NUM_THREADS: '1' }
  const output = execFileSync(needPython(context), [script, '--device=cpu'], { encoding: 'utf8', env })
  console.log(output)
  expect(output).toMatch(/^ok: float32.*\nok: bfloat16/)
})
