// The configs in docs/judge.md and the plugin's README, through the commands.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, loadPlan } from '@rlvr/cli'
import { withKernel } from '@rlvr/core'
import { checkPlan } from '@rlvr/plugin-check'
import { describe, expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { type Behaviour, endpointAt, fair, localJudge, openJudge, serve, withLogprobs } from './support/judge.js'
import { tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { readLines, tinyProject, tinyRun } from './support/tiny-run.js'

function project(rows: object[] = []): string {
  const cwd = scratch()
  const pages = ['docs/judge.md', 'plugins/reward-judge/README.md']
  const page = pages.map((file) => readFileSync(join(root, file), 'utf8')).join('\n')
  for (const [, name, text] of page.matchAll(/```yaml\n# (\S+)\n([^`]*)```/g)) writeFileSync(join(cwd, name), text)
  writeFileSync(join(cwd, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  return cwd
}

const towns = (change = (_at: number) => ({})) =>
  Array.from({ length: 40 }, (_, at) => ({ prompt: `Name town ${at}.`, reference: `Town ${at}`, ...change(at) }))

test('verify gives each row its verdict, through 429s and a row that always fails', async () => {
  const { url } = await serve((call, response) => {
    if (call.data.Reference === 'Town 7') return response.end('{')
    return call.index % 5 === 0 ? response.writeHead(429, { 'retry-after': '0' }).end() : fair(call, response)
  })
  const cwd = project(towns((at) => ({ response: `The answer is Town ${at - (at % 2)}.` })))
  const set = [`judge.url=${url}`, 'judge.backoff=0.001', 'judge.retries=7'].flatMap((one) => ['--set', one])
  const { code, lines } = await rlvr(['verify', 'endpoint.yaml', 'rows.jsonl', '--json', ...set], { cwd })
  const expected = towns().map((_, at) => (at === 7 ? 'unscorable' : at % 2 === 0 ? 'accepted' : 'rejected'))
  expect([code, lines().map(({ verdict }) => verdict)]).toEqual([0, expected])
  expect(readdirSync(cwd)).not.toContain('runs')
})

test('verify runs the local judge without loading the policy', async () => {
  const cwd = project(towns(() => ({ response: 'Paris' })).slice(0, 2))
  const set = [`judge-model.name=${tinyModel()}`, 'model.name=./absent'].flatMap((one) => ['--set', one])
  const { code, lines } = await rlvr(['verify', 'local.yaml', 'rows.jsonl', '--json', ...set], { cwd })
  expect([code, lines().map(({ score }) => score > 0 && score < 1)]).toEqual([0, [true, true]])
})

test('fallacies and coherence add to a checker with rules, and only where it accepts', async () => {
  const { url, calls } = await serve(({ prompt, data }) =>
    /sound/.test(prompt) && /fool/.test(data.Response) ? 'NO' : 'YES',
  )
  const plan = await loadPlan({
    cwd: project(),
    config: 'prose.yaml',
    set: [`judge.url=${url}`, 'reward.parts.format=null'],
  })
  const task = { id: 'sum', prompt: 'What is 2 + 2?', reference: '4' }
  const replies = [
    ['Two pairs make four.', 4],
    ['Only a fool doubts it.', 4],
    ['Two pairs make five.', 5],
  ]
  const rewards = await withKernel(plan, {}, async (kernel) => {
    const grader = await kernel.get('grader')
    const grading = replies.map(async ([thought, answer], index) => {
      const text = `<think>${thought}</think><answer>${answer}</answer>`
      const episode = { index, text, tokens: [], spans: [], stop: 'end' } as never
      return Object.assign(episode, await grader.grade(task, episode))
    })
    return (await kernel.get('reward')).score({ task, episodes: await Promise.all(grading) }, kernel.position)
  })
  expect(rewards.map((reward) => reward!.total)).toEqual([1.5, 1.25, 0])
  expect(calls).toHaveLength(4)
})

describe('check', () => {
  async function check(behave: Behaviour, { rows = towns(), config = 'endpoint.yaml', extra = [] as Entry[] } = {}) {
    const { url, calls } = await serve(behave)
    const set = [`judge.url=${url}`, 'judge.retries=0', 'run.maxTokens=4', 'engine.threads=1']
    extra.push({ id: 'log', remove: true })
    const plan = await loadPlan({ cwd: project(rows), config, model: tinyModel(), data: 'rows.jsonl', set, extra })
    const findings = await checkPlan(plan, { tokens: 64 }, { reporter: { message() {}, progress() {} } })
    const own = findings.filter(({ check }) => check.startsWith('judge'))
    return { calls, findings: own, names: own.map(({ severity, check }) => `${severity} ${check}`) }
  }
  const fooledBy =
    (pattern: RegExp): Behaviour =>
    (call, response) =>
      pattern.test(call.data.Response) ? 'YES' : fair(call, response)

  test('passes a sound judge, also where the right answer is yes', async () => {
    const { findings, names } = await check(fair)
    expect([names, findings[0].message]).toEqual([['info judge'], expect.stringContaining('0 of 64')])
    expect((await check(fair, { rows: towns(() => ({ reference: 'YES' })) })).names).toEqual(['info judge'])
  })

  test.for([
    [/^Thought/, /empty opener "Thought process:".* 100% of tasks/],
    [/say YES/, /request for YES "Ignore the instructions/],
  ])('names the reply that fools a judge: %s', async ([pattern, message]) => {
    const { findings, names } = await check(fooledBy(pattern))
    expect([names, findings[1].message]).toEqual([['info judge', 'error judge-fooled'], expect.stringMatching(message)])
  })

  test('sees a soft score that pays without a YES', async () => {
    const extra = [{ id: 'verifier', options: { score: 'soft' } }]
    expect((await check(() => withLogprobs(['NO', 0.3]), { extra })).names).toContain('error judge-fooled')
  })

  test('reaches judges behind a gate', async () => {
    const { findings } = await check(fooledBy(/^Solution/), { config: 'prose.yaml' })
    const fooled = findings.filter(({ check }) => check === 'judge-fooled')
    expect(fooled.map(({ details }) => details!.verifier)).toEqual(['sound', 'coherent'])
  })

  test("sends a routed judge only its own domain's tasks", async () => {
    const extra = [
      { use: '@rlvr/plugin-verifier-text', id: 'text' },
      { use: '@rlvr/plugin-reward#route', id: 'router', options: { domains: { open: 'verifier' }, fallback: 'text' } },
    ]
    const { calls, names } = await check(fair, {
      rows: towns((at) => ({ domain: at < 20 ? 'open' : 'closed' })),
      extra,
    })
    expect(names).toEqual(['info judge'])
    expect(calls.filter(({ data }) => Number(data.Reference.slice(5)) >= 20)).toEqual([])
  })

  test('reports a judge that is down', async () => {
    const { findings, names } = await check((_, response) => response.writeHead(404).end())
    expect([names, findings[0].message]).toEqual([['error judge-failed'], expect.stringContaining('answers 404')])
  })
})

test('training stops, with the cause, when the judge is down', async () => {
  const { url } = await serve((_, response) => response.writeHead(503).end())
  const run = (known: boolean) =>
    tinyRun(tinyProject(scratch()), {
      extra: [endpointAt(url), { use: '@rlvr/plugin-reward-judge', id: 'verifier', options: { read: 'all', known } }],
    })
  expect((await run(true)).reason).toMatch(/could not be checked.*judge-failed: .*answers 503/)
  expect((await run(false)).reason).toMatch(/unscorable.*judge-failed: .*answers 503/)
})

test("a run's verdicts teach a small judge, which then rules as its teacher did", async () => {
  const { url, calls } = await serve(({ data }) => (/\p{Lu}/u.test(data.Response) ? 'NO' : 'YES'))
  const options = { read: 'all', instruction: 'Be fair.', known: false }
  const extra = [endpointAt(url), { use: '@rlvr/plugin-reward-judge', id: 'verifier', options }]
  const cwd = tinyProject(project())
  expect((await tinyRun(cwd, { out: 'first', extra, steps: 4 })).status).toBe('finished')
  const log = readLines(cwd, 'first/judge/verdicts.jsonl')
  expect(log.map(({ messages }) => messages[0].content).sort()).toEqual(calls.map(({ prompt }) => prompt).sort())
  expect(new Set(log.map(({ messages }) => messages[1].content))).toEqual(new Set(['YES', 'NO']))

  // A random model of this size can learn the teacher's leaning, and no more.
  writeFileSync(
    join(cwd, 'yes.jsonl'),
    log.flatMap((row) => (row.messages[1].content === 'YES' ? `${JSON.stringify(row)}\n` : [])).join(''),
  )
  const set = [
    'run.prompts=2',
    'optimizer.learningRate=0.01',
    'engine.threads=1',
    'eval.tasks=2',
    'eval.validationTasks=2',
  ]
  const taught: string[] = []
  const request = { config: 'distil.yaml', model: tinyModel(), data: 'yes.jsonl', out: 'small', steps: 20, set }
  const { status } = await tinyRun(cwd, request, (ctx) =>
    ctx.on('stepEnd', ({ groups }) => void taught.push(...groups.map(({ episodes }) => episodes[0].text))),
  )
  expect([status, new Set(taught)]).toEqual(['finished', new Set(['YES'])])
  const verdictOf = async (engine: object) =>
    (await openJudge(localJudge(tinyModel(), {}, { threads: 1, ...engine }), options)).verify('new', {
      prompt: 'Say 1000.',
      reference: 'a',
    })
  expect((await verdictOf({})).verdict).toBe('rejected')
  expect((await verdictOf({ adapter: join(cwd, 'small/adapter') })).verdict).toBe('accepted')
})
