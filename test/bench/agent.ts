// Seconds of a training step with the manual's AI SDK agent behind the endpoint, against its tools in env-tools.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { mean, sum } from '@rlvr/core'
import { root } from '../../scripts/workspace.js'
import { bundle, shopProject } from '../support/shop.js'
import { count, engineFlags, engineSettings, toggle, type Values } from './harness/flags.js'
import { check, tightest } from './harness/limits.js'
import type { BenchResult } from './harness/main.js'
import { median, say } from './harness/measure.js'

export const flags = {
  repeats: count(3, 'runs of each side'),
  steps: count(4, 'timed steps in a run, after one to warm up'),
  prompts: count(8, 'tasks in a step, with 8 episodes each'),
  warmUp: count(24, 'supervised steps, which give both sides a model that calls tools'),
  command: toggle('run the agent as a program, and not as a function'),
  ...engineFlags,
}

const LIMIT = 1.15

const FILES = {
  'base.ts': `import shop from './rlvr.config.js'
    export default shop.plugins.filter((entry) => entry !== 'agent#warmUp')`,
  'teach.config.ts': `import base from './base.js'
    export default { plugins: [base, '@rlvr/plugin-sft#conversations', { id: 'optimizer', options: { learningRate: 1e-3 } }] }`,
  'function.config.ts': `import base from './base.js'
    export default { plugins: base }`,
  'command.config.ts': `import base from './base.js'
    export default { plugins: [base, { id: 'environment', options: { agent: null, command: [process.execPath, 'ask.js'] } }] }`,
  'ask.ts': `import { readFileSync } from 'node:fs'
    import { openai } from '@ai-sdk/openai'
    import { answer } from './shop/agent.js'
    console.log(await answer(openai('shop'), JSON.parse(readFileSync(0, 'utf8')).prompt))`,
  'tools.config.ts': `import { defineTool } from '@rlvr/plugin-env-tools'
    import { z } from 'zod'
    import { system, tools } from './shop/agent.js'
    import base from './base.js'
    const own = Object.entries(tools).map(([name, { description, inputSchema, execute }]) =>
      defineTool({ name, description, parameters: z.toJSONSchema(inputSchema), run: execute }))
    const options = { system, tools: Object.keys(tools), maxTurns: 4 }
    const unasked = { id: 'extractor', options: { instruction: '' } }
    export default { plugins: [base, own, unasked, { use: '@rlvr/plugin-env-tools', id: 'environment', options }] }`,
}

const linesOf = (...path: string[]) =>
  readFileSync(join(...path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

export default async function agent(options: Values<typeof flags>): Promise<BenchResult> {
  const cwd = shopProject(mkdtempSync(join(tmpdir(), 'rlvr-bench-')))
  const { model, steps, prompts, repeats, command } = options

  function train(config: string, out: string, more: string[]): void {
    const settings = [...engineSettings(options), 'eval.tasks=0', ...more].flatMap((one) => ['--set', one])
    const args = ['train', `${config}.config.ts`, '--model', model, '--out', out, ...settings]
    execFileSync(process.execPath, [join(root, 'core/cli/dist/bin.js'), ...args], { cwd, stdio: 'pipe' })
  }

  /** The weights stay as they are, so that every step of both sides samples from the same model. */
  function time(config: string, out: string): { seconds: number; episodes: string[] } {
    const still = ['engine.adapter=taught/adapter', 'optimizer.learningRate=0']
    train(config, out, [...still, `run.steps=${steps + 1}`, `run.prompts=${prompts}`])
    const rollouts = readdirSync(join(cwd, out, 'rollouts')).flatMap((file) => linesOf(cwd, out, 'rollouts', file))
    const timed = linesOf(cwd, out, 'metrics.jsonl').slice(1)
    return {
      seconds: sum(timed.map(({ seconds }) => seconds)) / steps,
      episodes: rollouts.map(({ tokens }) => String(tokens)),
    }
  }

  try {
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text)
    writeFileSync(join(cwd, 'ask.js'), bundle(join(cwd, 'ask.ts')))
    train('teach', 'taught', [`run.steps=${options.warmUp}`, 'run.prompts=4'])
    const seconds = { agent: [] as number[], tools: [] as number[] }
    let sameEpisodes = 0
    for (let round = 0; round < repeats; round++) {
      const [ours, peer] = [time(command ? 'command' : 'function', `agent-${round}`), time('tools', `tools-${round}`)]
      say(`A step takes ${ours.seconds.toFixed(2)} s with the agent, and ${peer.seconds.toFixed(2)} s with env-tools`)
      seconds.agent.push(ours.seconds)
      seconds.tools.push(peer.seconds)
      // The two word an invalid call's error differently.
      sameEpisodes = mean(ours.episodes.map((tokens, at) => Number(tokens === peer.episodes[at])))
    }
    const job = { model, precision: options.precision, threads: options.threads, steps, prompts, command }
    return {
      job,
      seconds,
      sameEpisodes,
      ...tightest({ slowdown: check(median(seconds.agent) / median(seconds.tools), LIMIT) }),
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}
