import assert from 'node:assert/strict'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Adapter, Learner, WeightsName } from '@rlvr/contracts'
import {
  assertSame,
  type Checks,
  draw,
  gap,
  likelihood,
  logprobsOf,
  optimizer,
  type Ports,
  type Rig,
  requestOf,
  sum,
  valueLoss,
  valuesOf,
  withValues,
} from './rig.js'

const scoreOf = async ({ learner, sequences }: Rig, weights?: WeightsName): Promise<number[]> =>
  logprobsOf(await learner.score(sequences, { weights }))

const train = ({ learner, sequences }: Rig): Promise<unknown> => learner.update(sequences, likelihood, { optimizer })

export const stateChecks: Checks = {
  async 'the reference is the starting policy, adapter included, and stays put'(rig) {
    const start = await scoreOf(rig)
    rig.near(await scoreOf(rig, 'reference'), start, 'the reference at the start')
    await rig.learner.update(rig.sequences, likelihood, { optimizer: { ...optimizer, learningRate: 1e-3 } })
    assert(sum(await scoreOf(rig)) > sum(start) + 0.01, 'an update did not make its tokens likelier')
    rig.near(await scoreOf(rig, 'reference'), start, 'the reference after an update')
  },

  async 'restart makes the policy the reference and clears the optimizer'(rig) {
    const { learner } = rig
    await train(rig)
    const trained = await learner.getAdapter()
    await learner.restart()
    rig.near(await scoreOf(rig, 'reference'), await scoreOf(rig), 'the reference after a restart')
    await train(rig)
    await withAnother(rig, async (other) => {
      await other.learner.setAdapter(trained)
      await train({ ...rig, ...other })
      assertSame(
        valuesOf(await learner.getAdapter()),
        valuesOf(await other.learner.getAdapter()),
        'the next step',
        1e-6,
      )
    })
  },

  async 'snapshot copies the policy, and blend moves the copy toward it'(rig) {
    const { learner, adapter } = rig
    const start = await scoreOf(rig)
    await assert.rejects(scoreOf(rig, 'never-made'))
    await learner.snapshot('copy')
    await train(rig)
    rig.near(await scoreOf(rig, 'copy'), start, 'a snapshot after an update')
    await learner.blend('copy', 0.75)
    const blended = await scoreOf(rig, 'copy')
    await learner.snapshot('reference')
    rig.near(await scoreOf(rig, 'reference'), await scoreOf(rig), 'a reference that was reset')
    const trained = valuesOf(await learner.getAdapter())
    await learner.setAdapter(
      withValues(
        adapter,
        valuesOf(adapter).map((value, at) => 0.75 * value + 0.25 * trained[at]!),
      ),
    )
    rig.near(blended, await scoreOf(rig), 'the blended weights')
  },

  async 'revert, where there is one, moves the policy toward a snapshot'(rig) {
    const { learner, adapter } = rig
    if (!learner.revert) return
    const start = await scoreOf(rig)
    await learner.snapshot('copy')
    await train(rig)
    const trained = valuesOf(await learner.getAdapter())
    await learner.revert('copy', 0.25)
    const between = await scoreOf(rig)
    await learner.revert('copy', 0)
    rig.near(await scoreOf(rig), start, 'the policy after a whole revert')
    const expected = valuesOf(adapter).map((value, at) => 0.75 * value + 0.25 * trained[at]!)
    await learner.setAdapter(withValues(adapter, expected))
    rig.near(between, await scoreOf(rig), 'the policy after a partial revert')
  },

  async 'the base weights are the model with no adapter, whatever the policy has learned'(rig) {
    const { learner, adapter } = rig
    await train(rig)
    const base = await scoreOf(rig, 'base')
    const zeros = valuesOf(adapter).map(() => 0)
    await learner.setAdapter(withValues(adapter, zeros))
    rig.near(base, await scoreOf(rig), 'the base weights')
  },

  async 'setAdapter takes another rank, scale and set of modules'(rig) {
    const { learner, adapter } = rig
    const kindOf = (name: string): string => name.replace(/\d+/g, '')
    const all = Object.entries(adapter.modules)
    const kept = all.filter(([name]) => kindOf(name) === kindOf(all.at(-1)![0]))
    const narrow = (alpha: number, size: number): Adapter => {
      const modules = kept.map(([name, { a, b }]) => [
        name,
        {
          a: { shape: [1, a.shape[1]], data: a.data.slice(0, a.shape[1]) },
          b: { shape: [b.shape[0], 1], data: b.data.slice(0, b.shape[0]).map((value) => value * size) },
        },
      ])
      return { rank: 1, alpha, modules: Object.fromEntries(modules) }
    }
    const start = await scoreOf(rig)
    try {
      await learner.setAdapter(narrow(32, 1))
      assert.deepEqual(await learner.getAdapter(), narrow(32, 1))
      const scores = await scoreOf(rig)
      assert(gap(scores, start) > 0.01, 'the new adapter changed nothing')
      await learner.setAdapter(narrow(8, 4))
      rig.near(await scoreOf(rig), scores, 'the same change at another alpha')
    } finally {
      await learner.setAdapter(adapter)
    }
  },

  async 'after save and load, another instance continues exactly'(rig) {
    const { sequences, prompts } = rig
    const step = async (learner: Learner): Promise<unknown[]> => [
      await learner.update(sequences, likelihood, { optimizer }),
      await learner.update(sequences, valueLoss, { optimizer, weights: 'critic' }),
    ]
    const carryOn = async (ports: Ports): Promise<unknown[]> => {
      await ports.sampler.sync(1)
      const results: unknown[] = [await draw(ports, requestOf(prompts[0])), await step(ports.learner)]
      for (const weights of ['policy', 'reference', 'critic', 'copy', 'same'])
        results.push(await ports.learner.score(sequences, { weights }))
      return [...results, valuesOf(await ports.learner.getAdapter())]
    }
    const folder = await mkdtemp(join(tmpdir(), 'rlvr-engine-'))
    try {
      await step(rig.learner)
      await rig.learner.snapshot('copy')
      await step(rig.learner)
      await rig.learner.snapshot('same')
      await rig.learner.save(folder)
      const expected = await carryOn(rig)
      await withAnother(rig, async (other) => {
        await assert.rejects(other.learner.load(join(folder, 'missing')))
        await other.learner.load(folder)
        assert.deepEqual(await carryOn(other), expected)
      })
    } finally {
      await rm(folder, { recursive: true, force: true })
    }
  },

  async 'memory is reported'({ learner }) {
    const { current, peak } = await learner.memory()
    assert(current >= 0 && peak >= 0 && Number.isFinite(current + peak))
  },
}

async function withAnother(rig: Rig, work: (other: Ports) => Promise<void>): Promise<void> {
  const other = await rig.open()
  await work(other).finally(() => other.close())
}
