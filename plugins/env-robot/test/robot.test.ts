import { type Entry, type Json, resolvePlan, use, withKernel } from '@rlvr/core'
import { testVerifier } from '@rlvr/core/testing'
import { demonstrations } from '@rlvr/plugin-sft'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { play, tinyTokenizer } from '../../../test/support/play.js'
import { planFor } from '../src/expert.js'
import { GOALS, robotTask } from '../src/generate.js'
import robot, { tasks, verifier } from '../src/index.js'
import { problemOf } from '../src/problem.js'
import { perform, unmet } from '../src/world.js'

const fields = { scene: { red: 'table', green: 'red', blue: 'tray' }, goal: { on: { red: 'blue' } } }
const task = { prompt: 'Put red on blue.', fields }
const plan = ['pick green', 'place table', 'pick red', 'stack blue']
const arm = (options = {}): Entry[] => [use(robot, { id: 'environment', options }), verifier]

describe('the environment', () => {
  test('ends when the goal is met, and trains only on the commands', async () => {
    const { prompt, raw, trained, verdict } = await play(
      arm({ system: '' }),
      task,
      plan.map((line) => ` ${line}\nmore`),
    )
    expect(prompt).toBe('Scene: red on table, green on red, blue on tray.\nPut red on blue.\n>')
    expect(raw).toBe(
      ' pick green\nholding green\n> place table\ngreen on table\n> pick red\nholding red\n> stack blue\n',
    )
    expect(trained).toEqual(plan.map((line) => ` ${line}\n`))
    expect(verdict.verdict).toBe('accepted')
  })

  test('explains each refusal, and changes nothing', async () => {
    const turns = [
      ['pick red', 'green is on red'],
      ['place mat', 'the arm is empty'],
      ['pick tray', 'tray is a spot'],
      ['pick constructor', 'there is no constructor'],
      ['dance', 'not a command'],
      ['pick blue\npick green', 'one command a turn'],
      ['<think>\npick blue', 'not a command'],
      ['<think>\npick blue\n</think>Green is in the way.\nPick up the green block.', null],
      ['pick blue', 'the arm holds green'],
      ['stack green', 'the arm holds green'],
      ['stack red on blue', 'the arm holds green'],
      ['place blue', 'blue is a block, so use stack'],
      ['stack mat', 'mat is a spot, so use place'],
      ['place it on the tray', 'blue is on tray'],
    ]
    const script = [...turns.map(([line]) => line!), 'look', 'look']
    const { observations, episode } = await play(arm({ maxTurns: 16 }), task, script, {
      tokenizer: await tinyTokenizer(),
    })
    expect(observations).toEqual([
      ...turns.map(([, why]) => (why ? `error: ${why}` : 'holding green')),
      'red on table, holding green, blue on tray',
    ])
    expect(episode.outcome).toMatchObject({ turns: 16, errors: 13 })
  })

  test("allows the expert's turns and the spare ones, and pays nothing for a claim", async () => {
    const { episode, lenient } = await play(arm({ spareTurns: 1 }), task, ['red on blue'])
    expect(episode.spans).toHaveLength(5)
    expect(lenient).toMatchObject({ verdict: 'rejected', details: { unmet: ['red is not on blue'] } })
  })

  test('does not obey a command that was cut off', async () => {
    const { episode } = await play(arm(), task, ['pick green\n'], { maxTokens: 10 })
    expect(episode).toMatchObject({ text: 'pick green', stop: 'length', outcome: { scene: fields.scene } })
  })

  test('plays its expert only in a supervised stage', async () => {
    for (const options of [{}, { tokenizer: await tinyTokenizer() }]) {
      const { episode, verdict } = await play([arm(), demonstrations], task, undefined, options)
      expect(episode.turns!.map(({ text }) => text.trim())).toEqual(plan)
      expect(verdict.verdict).toBe('accepted')
    }
    expect((await play(arm(), task)).verdict.verdict).toBe('rejected')
  })
})

const bad = (change: Record<string, Json>) => ({ answer: '', fields: { ...fields, ...change }, reason: 'bad-task' })

testVerifier(verifier, {
  accepted: [
    { ...task, answer: 'pick\tgreen\r\nplace\u00a0table\r\npick  red\r\nstack blue' },
    {
      answer: plan.join('\n'),
      fields: { scene: JSON.stringify(fields.scene), goal: JSON.stringify(fields.goal), spots: '' },
    },
    { ...task, answer: plan.map((line, at) => `${at + 1}. ${line}`).join('\n') },
  ],
  rejected: [
    { ...task, answer: 'pick red\nstack blue' },
    { answer: 'pick green', fields: { ...fields, goal: { clear: ['red'] } } },
  ],
  unscorable: [
    bad({ scene: null }),
    bad({ scene: '{red: table}' }),
    bad({ scene: { red: 'blue', blue: 'red' } }),
    bad({ scene: { red: 'tray', blue: 'tray' } }),
    bad({ scene: { red: 'floor', blue: 'table' } }),
    bad({ scene: { red: 'table', blue: 'table', mat: 'table' } }),
    bad({ scene: { Red: 'table' } }),
    bad({ goal: { on: { green: 'red' } } }),
    bad({ goal: { on: { red: 'green', green: 'blue', blue: 'green' } } }),
    bad({ goal: { on: { red: 'blue' }, clear: ['blue'] } }),
    bad({ goal: { clear: ['table'] } }),
    bad({ goal: { red: 'blue' } }),
  ],
  junk: true,
})

test('the expert reaches any possible goal from any state, with no refusal', () => {
  const settings = { goals: GOALS, blocks: 6, minMoves: 1 }
  const property = fc.property(fc.nat(), fc.nat(63), fc.array(fc.nat(99)), (index, mask, noise) => {
    let { world } = problemOf(robotTask(settings, 0, 'train', index))
    const names = [...world.on.keys(), ...world.spots]
    const states = noise.map((n, at) => {
      const target = names[n % names.length]
      world = perform(world, { verb: at % 2 === 0 ? 'pick' : world.on.has(target) ? 'stack' : 'place', target }).world
      return world
    })
    // Part of another reachable state is a possible goal.
    const { on } = states[0] ? states[states.length >> 1] : world
    const clear = names.filter(
      (name, at) => name !== 'table' && at % 2 === mask % 2 && ![...on.values()].includes(name),
    )
    const goal = {
      on: new Map([...on].filter(([, below], at) => below && (mask >> at) & 1)) as Map<string, string>,
      clear,
    }
    const commands = planFor(world, goal)
    for (const command of commands) {
      const result = perform(world, command)
      expect(result.refused).toBe(false)
      world = result.world
    }
    expect(unmet(world, goal)).toEqual([])
    expect(commands.length).toBeLessThanOrEqual(4 * settings.blocks)
  })
  fc.assert(property, { seed: 1, numRuns: 400 })
})

describe('the tasks', () => {
  const draw = async (options: object, seed = 0) =>
    withKernel(await resolvePlan({ seed, plugins: [use(tasks, { options })] }), {}, async (kernel) => {
      const dataset = await kernel.get('dataset')
      return { train: await dataset.take(300), test: await dataset.heldOut('test', 60) }
    })

  test('never train on a held-out scene and goal, whatever the seed or the order of words', async () => {
    const options = { blocks: 2, goals: ['clear'] }
    const essence = ({ fields }: { fields?: Record<string, Json> }) =>
      JSON.stringify([Object.entries(fields!.scene!).sort(), fields!.goal])
    const held = new Set((await draw(options)).test.map(essence))
    expect(held.size).toBeGreaterThan(10)
    expect((await draw(options, 1)).train.filter((one) => held.has(essence(one)))).toEqual([])
  })

  test('take the moves asked for, or say that they cannot', async () => {
    const { train } = await draw({ minMoves: 2, maxMoves: 2 })
    expect(new Set(train.map(problemOf).map(({ world, goal }) => planFor(world, goal).length))).toEqual(new Set([4]))
    await expect(draw({ blocks: 3, minMoves: 9 })).rejects.toThrow(/Lower minMoves/)
    await expect(draw({ blocks: 2 })).rejects.toThrow(/a tower takes 3 blocks/)
  })
})
