// Against the real Python package, which is installed on first use.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { use } from '@rlvr/core'
import environment from '@rlvr/plugin-env-openenv'
import math from '@rlvr/plugin-verifier-math'
import { expect, onTestFinished, test } from 'vitest'
import { ensureOpenEnv } from '../../../scripts/python.js'
import { root } from '../../../scripts/workspace.js'
import { rlvr } from '../../support/cli.js'
import { tinyModel } from '../../support/models.js'
import { play } from '../../support/play.js'
import { scratch } from '../../support/scratch.js'
import { outcomeOf, readJson, readLines } from '../../support/tiny-run.js'

async function serve(kind: string, sessions: number) {
  const args = [join(root, 'test/python/openenv_server.py'), kind, String(sessions)]
  const child = spawn(ensureOpenEnv(), args, { stdio: ['ignore', 'pipe', 'inherit'] })
  onTestFinished(() => void child.kill('SIGKILL'))
  const [port] = await once(child.stdout, 'data')
  return { url: `http://127.0.0.1:${Number(port)}`, child }
}

const playOn = (options: object, script: string[], more = {}, fields = { reset: { goal: 5 } } as object) =>
  play(
    [use(environment, { id: 'environment', options }), math],
    { prompt: 'Walk.', fields: { ...fields } },
    script,
    more,
  )

const move = (by: unknown): string => JSON.stringify({ by })

test('actions, observations, errors and the return', async () => {
  const { url } = await serve('walk', 4)
  const script = [`I will move: ${move(2)}`, 'left', move('far'), move(13), move(3)]
  const { prompt, observations, episode, verdict } = await playOn({ url, range: [-2, 2], success: 1 }, script)
  expect(prompt).toContain('one action as JSON: {"by": integer}')
  expect(prompt).toContain('Walk.\n\nGo to 5.')
  expect(prompt).not.toContain('secret')
  expect(observations).toEqual([
    'At 2.',
    'Error: the action must be a JSON object',
    expect.stringMatching(/^Error: by: .*integer/),
    'Error: unlucky',
  ])
  expect(episode.outcome).toEqual({ turns: 5, invalid: 3, return: 1 })
  expect(verdict).toMatchObject({ verdict: 'accepted', score: 0.75 })

  const last = await playOn({ url, range: [-2, 2], reward: 'last', maxTurns: 3 }, [move(1)])
  expect([last.episode.outcome!.return, last.verdict.verdict]).toEqual([-0.25, 'rejected'])
  const cutOff = await playOn({ url, range: [-2, 2] }, [move(1)], { maxTokens: 12 })
  expect([cutOff.episode.stop, cutOff.verdict.score]).toEqual(['length', 1.75 / 4])
})

test.for([1, 3])('with room for %i sessions, 7 episodes each have their own, and share a seed', async (sessions) => {
  const { url } = await serve('walk', sessions)
  const { episodes } = await playOn(
    { url: `${url.replace('http', 'ws')}/ws`, maxTurns: 3 },
    [move(1)],
    { groupSize: 7 },
    {},
  )
  expect(episodes.map(({ turns }) => turns!.map(({ observation }) => observation))).toEqual(
    Array(7).fill(['At 1.', 'At 2.', undefined]),
  )
  expect(new Set(episodes.map(({ promptIds }) => String(promptIds))).size).toBe(1)
})

test('an environment of MCP tools', async () => {
  const { url } = await serve('lock', 2)
  const { prompt, observations, verdict } = await playOn({ url }, [
    '<dial>{"code": 1}</dial>',
    '<dial>{"code": 7}</dial>',
    'Done.',
  ])
  expect(prompt).toContain('<dial>{"code": integer}</dial>: Tries a code.')
  expect(observations).toEqual(['<result>closed</result>', '<result>open</result>'])
  expect(verdict.verdict).toBe('accepted')
})

test('a server that dies leaves the episode unscorable, and one that is not there is a wrong config', async () => {
  const { url, child } = await serve('walk', 1)
  const beforeSampling = async () => void (child.kill('SIGKILL') && (await once(child, 'exit')))
  expect((await playOn({ url }, [move(5)], { beforeSampling })).verdict).toMatchObject({ verdict: 'unscorable' })
  await expect(playOn({ url }, [move(5)])).rejects.toThrow(/no OpenEnv server is ready at 127.0.0.1.*"url"/)
})

test('a run trains, repeats, passes its check, and stops at a return outside the range', async () => {
  const [{ url }, cwd] = [await serve('letters', 4), scratch()]
  const plugins = [
    'r1-zero',
    { use: '@rlvr/plugin-env-openenv#tasks', id: 'data' },
    { use: '@rlvr/plugin-env-openenv', id: 'environment', options: { url, success: 0.6 } },
    { id: 'reward', options: { parts: { format: null } } },
    { id: 'model', options: { name: tinyModel() } },
    { id: 'eval', options: { tasks: 4, temperature: 1 } },
  ]
  writeFileSync(
    join(cwd, 'rlvr.config.json'),
    JSON.stringify({ steps: 2, prompts: 2, groupSize: 4, maxTokens: 1900, plugins }),
  )
  for (const args of [
    ['train', '--out', 'one'],
    ['train', '--out', 'two'],
    ['audit', 'one'],
  ]) {
    const { code, stderr } = await rlvr(args, { cwd })
    expect(code, stderr).toBe(0)
  }
  expect(outcomeOf(join(cwd, 'two'))).toEqual(outcomeOf(join(cwd, 'one')))
  expect(readLines(cwd, 'one/metrics.jsonl')[0].gradNorm).toBeGreaterThan(0)
  expect(readJson(cwd, 'one/summary.json').eval.after.n).toBe(4)
  const checked = await rlvr(['check', '--json'], { cwd })
  expect(checked.stdout).not.toMatch(/format-mismatch|reference":"|bad-reference/)
  const narrow = await rlvr(['train', '--set', 'environment.range=[0, 0.01]'], { cwd })
  expect([narrow.code, narrow.stderr]).toEqual([2, expect.stringMatching(/outside \[0, 0.01\].*environment.range/s)])
})
