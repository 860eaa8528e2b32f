// docs/moving.md gives our options with their defaults, which must be those of the presets.
import { type Entry, loadPlan } from '@rlvr/cli'
import { expect, test } from 'vitest'
import { read, spansOf } from './docs/markdown.js'

const additions: Entry[] = [
  { use: '@rlvr/plugin-data', id: 'data', options: { path: 'tasks.jsonl' } },
  { use: '@rlvr/plugin-sampler-vllm', options: { servers: 'http://127.0.0.1:8000' } },
  '@rlvr/plugin-buffer',
  '@rlvr/plugin-grpo#overlong',
  '@rlvr/plugin-grpo#dynamicSampling',
  '@rlvr/plugin-ppo#klPenalty',
]

/** The preset's own instances come first, and then those that the notes send the reader to. */
async function instancesFor(preset: string) {
  const requests = [
    { config: { plugins: [preset, additions] } },
    { config: 'ppo#base', engine: 'torch' },
    { config: 'tools' },
  ]
  const plans = await Promise.all(requests.map(loadPlan))
  return plans.flatMap(({ stages }) => stages[0]!.instances)
}

const at = (value: unknown, path: string[]): unknown =>
  path.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value)

test.for([
  ['TRL', 'r1-zero#base'],
  ['verl', 'r1-zero#base'],
  ['NOVER', 'nover#base'],
] as const)('the table for %s has the options and defaults of %s', async ([heading, preset]) => {
  const instances = await instancesFor(preset)
  const section = read('docs/moving.md').split(`\n## ${heading}\n`)[1]!.split('\n## ')[0]!
  const ours = section.split('\n').flatMap((line) => line.split(' | ')[1] ?? [])
  const settings = [...ours.join('\n').matchAll(/`([\w-]+)\.([\w.]+)[^`]*`(?: \(([^)]+)\))?/g)]
  expect(settings.length).toBeGreaterThan(30)
  for (const [setting, id, option, given] of settings) {
    const path = option!.split('.')
    const instance = instances.find((one) => one.id === id && at(one.plugin.schema, ['properties', path[0]!]))
    expect(instance, setting).toBeDefined()
    if (given) expect(at(instance!.options, path), setting).toBe(spansOf(given)[0] ?? JSON.parse(given))
  }
})
