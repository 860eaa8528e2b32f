// Agents on a real engine.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { configure, episodesOf, type Learner, policyLength, type Sample, sequencesOf, use } from '@rlvr/core'
import environment, { type Agent } from '@rlvr/plugin-env-agent'
import { expect, test, vi } from 'vitest'
import { sdkAgents } from './support/agents.js'
import { rlvr } from './support/cli.js'
import { scratch } from './support/scratch.js'
import { shopProject } from './support/shop.js'
import { outcomeOf, readJson, readLines, tinyModel, tinyProject, tinyRun } from './support/tiny-run.js'

const sized = configure('run', { steps: 1, prompts: 2, groupSize: 4, maxTokens: 200, temperature: 0.8 })
/** A random model would never end its reply. */
const SHORT = { stop: [...'0123456789 '] }
const untested = configure('eval', { tasks: 0 })

/** Calls `look` with the first batch, before it is trained on. */
async function stepWith(agent: Agent, look: (batch: Sample[], learner: Learner) => Promise<void>, preset?: string) {
  const cwd = tinyProject(scratch(), [], preset)
  const looking = {
    name: 'look',
    kernel: '^1.0.0',
    requires: ['learner' as const],
    setup: (ctx) =>
      ctx.on('advantages', async (groups) => {
        await look(episodesOf(groups), ctx.get('learner'))
        return groups
      }),
  } satisfies Parameters<typeof use>[0]
  const extra = [use(environment, { id: 'environment', options: { agent } }), sized, untested, looking]
  const run = await tinyRun(cwd, { out: 'run', extra })
  expect(run, run.said).toMatchObject({ status: 'finished', steps: 1 })
  return readLines(cwd, 'run/metrics.jsonl')[0]
}

test.for(sdkAgents)('an agent on $name makes a training step, on the logprobs that were sampled', async ({ agent }) => {
  expect.assertions(2 + 8 * 3)
  const metrics = await stepWith(
    (input) => agent(input, SHORT),
    async (batch, learner) => {
      for (const [at, { logprobs }] of (await learner.score(batch, { temperature: 0.8 })).entries()) {
        const episode = batch[at]!
        expect(episode.ruling).toBeUndefined()
        expect(sequencesOf(episode).length).toBeGreaterThanOrEqual(2)
        expect(logprobs).toEqual(episode.logprobs.map((value) => expect.closeTo(value, 4)))
      }
    },
  )
  expect(metrics.gradNorm).toBeGreaterThan(0)
})

test('the gradient of an episode with several sequences is that of one loss over them all', async () => {
  expect.assertions(2)
  await stepWith(
    (input) => sdkAgents[0]!.agent(input, SHORT),
    async (batch, learner) => {
      // As in GSPO, each token's derivative depends on every token of the episode.
      const weightOf = (logprobs: number[]): number => Math.exp(logprobs.reduce((a, b) => a + b) / logprobs.length + 5)
      const joined = await learner.gradient(
        batch,
        ({ logprobs }) => ({ value: 0, dLogprobs: logprobs.map((value) => weightOf(logprobs) * value) }),
        { temperature: 0.8 },
      )
      const parts = batch.flatMap((episode) =>
        sequencesOf(episode).map((sequence) => ({ sequence, weight: weightOf(episode.logprobs) })),
      )
      const apart = await learner.gradient(
        parts.map(({ sequence }) => sequence),
        ({ logprobs }, at) => ({ value: 0, dLogprobs: logprobs.map((value) => parts[at]!.weight * value) }),
        { temperature: 0.8 },
      )
      const [ours, theirs] = [joined, apart].map(({ modules }) =>
        Object.values(modules).flatMap(({ b }) => [...b.data]),
      )
      expect(Math.hypot(...ours!.map((value, at) => value - theirs![at]!)) / Math.hypot(...theirs!)).toBeLessThan(1e-4)
    },
  )
})

test('PPO gives every token of every sequence a value', async () => {
  expect.assertions(2)
  const look = async (batch: Sample[]) =>
    expect(batch.map(({ values }) => values!.length)).toEqual(batch.map(policyLength))
  await stepWith((input) => sdkAgents[0]!.agent(input, SHORT), look, 'ppo')
})

const CLIENT = `
import { spawn } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
const task = JSON.parse(readFileSync(0, 'utf8'))
async function ask(content) {
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ model: 'any', messages: [{ role: 'user', content }], stop: [...'aeiost'] }),
  })
  return (await response.json()).choices[0].message.content
}
function leaveBehind() {
  const children = [false, true].map((detached) => spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached, stdio: 'inherit' }))
  for (const { pid } of [process, ...children]) writeFileSync('pids/' + pid, '')
}
`

function commandProject(body: string, options: object = {}): string {
  const cwd = scratch()
  mkdirSync(join(cwd, 'pids'))
  writeFileSync(join(cwd, 'agent.mjs'), CLIENT + body)
  const command = [process.execPath, 'agent.mjs']
  const agent = { use: '@rlvr/plugin-env-agent', id: 'environment', options: { command, ...options } }
  return tinyProject(cwd, [agent, configure('run', { steps: 1, prompts: 1, groupSize: 2, maxTokens: 50 }), untested])
}

/** A process that has ended, but that nobody has waited for, has no command line. */
const survivors = (cwd: string): string[] =>
  readdirSync(join(cwd, 'pids')).filter(
    (pid) => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`).length > 0,
  )

test('a command runs once an episode, gets no reference, and repeats byte for byte', async () => {
  const cwd = commandProject(
    `writeFileSync('pids/' + process.pid, JSON.stringify(task)); await ask('Plan.'); console.log(await ask(task.prompt))`,
  )
  const flags = ['--set', 'eval.tasks=2', '--set', 'run.groupSize=4', '--set', 'environment.concurrency=3']
  for (const out of ['one', 'two'])
    expect(await rlvr(['train', '--out', out, ...flags], { cwd })).toMatchObject({ code: 0 })
  const tasks = readdirSync(join(cwd, 'pids')).map((pid) => JSON.parse(readFileSync(join(cwd, 'pids', pid), 'utf8')))
  expect(tasks.map(Object.keys)).toEqual(Array(2 * (2 + 4 + 2)).fill(['id', 'prompt', 'domain']))
  const [rollout] = readLines(cwd, 'one/rollouts', readdirSync(join(cwd, 'one/rollouts'))[0]!)
  expect([rollout.turns[1].text.split(/[aeiost]/)[0], rollout.outcome.sequences]).toEqual([rollout.result, 2])
  expect(outcomeOf(join(cwd, 'two'))).toEqual(outcomeOf(join(cwd, 'one')))
})

test.for([
  ['ends', `leaveBehind(); console.log(await ask('Q')); process.exit()`, undefined],
  ['hangs', `leaveBehind(); await ask('Q'); for (;;);`, 'the agent timed out after 5 s'],
  [
    'throws',
    `leaveBehind(); await ask('Q'); throw new TypeError('broken')`,
    'the agent exited with code 1: TypeError: broken',
  ],
  [
    'prints without end',
    `leaveBehind(); await ask('Q'); setInterval(() => console.log('x'.repeat(1e5)))`,
    'the agent printed over 1048576 characters',
  ],
])('no process outlives a command that %s', async ([, body, reason], context) => {
  context.skip(process.platform !== 'linux', 'only Linux shows which processes left their group')
  const cwd = commandProject(body!, { timeout: 5 })
  let left: string[] | undefined
  let reasons: unknown
  await tinyRun(cwd, { out: 'run' }, (ctx) =>
    ctx.on('rollout', (groups) => {
      ;[left, reasons] = [survivors(cwd), episodesOf(groups).map(({ ruling }) => ruling?.reason)]
      return groups
    }),
  )
  expect([readdirSync(join(cwd, 'pids')).length, left, reasons]).toEqual([6, [], [reason, reason]])
})

test.for(['SIGINT', 'SIGKILL'] as const)('no process outlives a trainer that gets %s', async (signal, context) => {
  context.skip(process.platform !== 'linux', 'only Linux shows which processes left their group')
  const cwd = commandProject(`leaveBehind(); await ask('Q'); setInterval(() => {}, 1000)`)
  const training = rlvr(['train'], { cwd })
  await vi.waitFor(() => expect(survivors(cwd)).toHaveLength(6), 60_000)
  training.child.kill(signal)
  await training
  await vi.waitFor(() => expect(survivors(cwd)).toEqual([]), 30_000)
})

test('a program that does not exist is a wrong config', async () => {
  const { code, stderr } = await rlvr(['train'], { cwd: commandProject('', { command: ['node agent.mjs'] }) })
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/environment.command cannot run "node agent.mjs".*each argument/s),
  ])
})

test.for([
  ['throws from a timer', `setTimeout(() => { throw new Error('escaped') }); await new Promise(() => {})`],
  ['leaves a promise unhandled', `Promise.reject(new Error('escaped')); await new Promise(() => {})`],
  ['spins', 'for (;;);'],
])('a function that %s fails its own episode, and not the trainer', async ([, fault]) => {
  const cwd = commandProject('')
  writeFileSync(
    join(cwd, 'function.config.js'),
    `import { readFileSync } from 'node:fs'
    let episodes = 0
    async function agent({ baseURL, apiKey }) {
      const isFirst = episodes++ === 0
      const body = JSON.stringify({ model: 'any', messages: [{ role: 'user', content: 'Q' }], stop: [...'aeiost'] })
      await (await fetch(baseURL + '/chat/completions', { method: 'POST', headers: { 'content-type': 'application/json', authorization: 'Bearer ' + apiKey }, body })).text()
      await new Promise((done) => setTimeout(done, isFirst ? 200 : 0))
      if (isFirst) { ${fault} }
      return 'a'
    }
    const { plugins } = JSON.parse(readFileSync('rlvr.config.json', 'utf8'))
    export default { environmentTimeout: 1, plugins: [...plugins, { id: 'environment', options: { command: null, agent, timeout: 1 } }] }`,
  )
  const { code, stderr } = await rlvr(['train', 'function.config.js', '--out', 'run'], { cwd })
  expect(code, stderr).toBe(0)
  const rollouts = readLines(cwd, 'run/rollouts', readdirSync(join(cwd, 'run/rollouts'))[0]!)
  expect(rollouts.map(({ ruling, result }) => ruling?.reason ?? result)).toEqual(['the agent timed out after 1 s', 'a'])
})

test('a file of conversations alone serves a warm-up, its check, RL and the audit', async () => {
  const cwd = shopProject(scratch())
  const conversations = readLines(cwd, 'shop.jsonl').flatMap(({ messages }) =>
    messages ? JSON.stringify({ messages }) : [],
  )
  writeFileSync(join(cwd, 'shop.jsonl'), conversations.join('\n'))
  const small = ['run.steps=1', 'run.prompts=2', 'eval.tasks=2', 'eval.maxTokens=4'].flatMap((one) => ['--set', one])
  const flags = ['--model', tinyModel, ...small]
  const trained = await rlvr(['train', '--out', 'run', ...flags], { cwd })
  expect(trained.code, trained.stderr).toBe(0)
  const [taught] = readLines(cwd, 'run/rollouts', readdirSync(join(cwd, 'run/rollouts'))[0]!)
  expect(taught.task.prompt).toEqual([{ role: 'user', content: expect.any(String) }])
  expect([taught.turns[0].text, taught.result]).toEqual([
    expect.stringMatching(/^<(\w+)>.+<\/\1>$/),
    taught.task.reference,
  ])

  const checked = await rlvr(['check', '--json', '--tokens', '200', ...flags], { cwd })
  expect(checked.lines().find(({ check }) => check === 'prompt').details.prompt).toContain(
    '<order>{"id": number}</order>',
  )
  expect(checked.lines().map(({ check }) => check)).toContain('demonstration')
  expect(await rlvr(['audit', 'run', '--rescore'], { cwd })).toMatchObject({ code: 0 })

  writeFileSync(join(cwd, 'plain.yaml'), "plugins: [r1-zero, '@rlvr/plugin-sft']")
  const plain = await rlvr(['train', 'plain.yaml', '--data', 'shop.jsonl', ...flags, '--set', 'eval.tasks=0'], { cwd })
  expect([plain.code, plain.stderr]).toEqual([
    2,
    expect.stringContaining('has tool calls, but the environment has no tools'),
  ])
})

test('an agent that scores itself needs no references', async () => {
  const cwd = commandProject(`console.log(JSON.stringify({ score: (await ask(task.prompt)).length % 2 }))`, {
    output: 'score',
  })
  writeFileSync(join(cwd, 'tasks.jsonl'), Array.from({ length: 60 }, (_, at) => `{"prompt": "Say ${at}."}\n`).join(''))
  const flags = [
    '--verifier',
    'text',
    '--set',
    'run.groupSize=6',
    '--set',
    'eval.tasks=3',
    '--set',
    'eval.maxTokens=50',
  ]
  const { code, stderr } = await rlvr(['train', 'rlvr.config.json', '--out', 'run', ...flags], { cwd })
  expect(code, stderr).toBe(0)
  expect(readLines(cwd, 'run/metrics.jsonl')[0]).toMatchObject({ unscorable: 0, usefulGroups: 1 })
  expect(readJson(cwd, 'run/summary.json').eval.after.n).toBe(3)
})
