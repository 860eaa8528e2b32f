// What must work in a project, however it installed rlvr.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { tinyModel } from './models.js'
import { jsonLines, npx, run } from './shell.js'
import { readLines } from './tiny-run.js'

export const compilers = ['typescript@7', '@types/node@20']

/** Checks the types of the project's own TypeScript files, with no settings made for rlvr. */
export function checkTypes(project: string): void {
  const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true, types: ['node'] }
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['*.ts'] }))
  npx(project, 'tsc')
}

export function trainsQuickstart(project: string): void {
  const flags = ['--steps', '1', '--set', 'eval.tasks=4', '--set', 'run.prompts=4', '--out', 'quickstart', '--json']
  const lines = jsonLines(npx(project, 'rlvr', 'train', 'quickstart', ...flags))
  expect(lines.find(({ type }) => type === 'step').gradNorm).toBeGreaterThan(0)
  expect(lines.at(-1)).toMatchObject({ type: 'summary', status: 'finished', eval: { after: { n: 4 } } })
  expect(existsSync(join(project, 'quickstart/adapter/adapter_model.safetensors'))).toBe(true)
}

/** A rule that a random model meets about half of the time, so that this verifier alone can move its weights. */
const EVEN_LENGTH = `import { accepted, defineVerifier, rejected } from '@rlvr/core'

export default defineVerifier({
  name: 'even-length',
  answerKind: 'outcome',
  verify: ({ answer }) => (answer.length % 2 === 0 ? accepted() : rejected('odd-length')),
})
`

const CASES = `import { testVerifier } from '@rlvr/core/testing'
import verifier from './index.js'

testVerifier(verifier, { accepted: [{ answer: 'ab' }], rejected: [{ answer: 'abc', reason: 'odd-length' }] })
`

const config = (kernel: string) => `import { configure, defineConfig, use } from '${kernel}'
import r1Zero from '@rlvr/preset-r1-zero'
import evenLength from 'even-length'

export default defineConfig({
  steps: 2,
  prompts: 2,
  maxTokens: 8,
  plugins: [r1Zero, use(evenLength, { id: 'verifier' }), configure('eval', { tasks: 4, maxTokens: 8 })],
})
`

/** Makes, tests, packs and installs a verifier, and trains with it. `kernel` is the name that the config imports. */
export function trainsWithOwnVerifier(project: string, kernel: string): void {
  const source = join(project, '../even-length')
  npx(project, 'rlvr', 'create', 'verifier', source)
  writeFileSync(join(source, 'src/index.ts'), EVEN_LENGTH)
  writeFileSync(join(source, 'src/index.test.ts'), CASES)
  run(source, 'npm', 'install')
  expect(run(source, 'npm', 'test')).toMatch(/pass 2\b[\s\S]*fail 0\b/)
  run(source, 'npm', 'pack')
  run(project, 'npm', 'install', '--ignore-scripts', join(source, 'even-length-0.1.0.tgz'))

  const file = join(project, 'rlvr.config.ts')
  writeFileSync(file, config(kernel).replace("{ id: 'verifier' }", "{ id: 'verifier', options: { unknown: 1 } }"))
  expect(() => checkTypes(project)).toThrow(/rlvr\.config\.ts.*error TS/)
  writeFileSync(file, config(kernel))
  checkTypes(project)

  npx(project, 'rlvr', 'train', '--model', tinyModel(), '--out', 'own')
  const episodes = readLines(project, 'own/rollouts/step-000001.jsonl')
  const paid = episodes.map(({ text, reward }) => [text.length % 2, reward.parts.accuracy].join())
  expect(new Set(paid)).toEqual(new Set(['0,1', '1,0']))
  expect(readLines(project, 'own/metrics.jsonl')[0].gradNorm).toBeGreaterThan(0)
}

/** The types of a plugin's options, functions and hooks reach the project, under the packages' own names. */
export function hasTypes(project: string, kernel: string): void {
  writeFileSync(
    join(project, 'types.ts'),
    `import { definePlugin, type Preset, use } from '${kernel}'
    import optimizer from '@rlvr/plugin-optimizer'
    import type {} from '@rlvr/plugin-store'
    import { verifyMath } from '@rlvr/plugin-verifier-math'
    import quickstart from '@rlvr/preset-quickstart'

    quickstart satisfies Preset
    // @ts-expect-error
    quickstart.nothing
    use(optimizer, { options: { learningRate: 1e-4 } })
    // @ts-expect-error
    use(optimizer, { options: { learningRate: 'fast' } })
    // @ts-expect-error
    verifyMath('1', '1').nothing
    definePlugin({ name: 'x', kernel: '^1.0.0', setup: (ctx) => ctx.on('metrics', ({ step }) => void step.toFixed()) })`,
  )
  checkTypes(project)
}

/** Built-in ids and options are checked, and plain Node finds `rlvr` and its modules. */
export function hasOneImportPath(project: string): void {
  const code = `import { configure, use } from 'rlvr'
    import optimizer from 'rlvr/plugin-optimizer'
    import { testVerifier } from 'rlvr/testing'
    // @ts-expect-error
    configure('optimiser', {})
    // @ts-expect-error
    configure('optimizer', { learningRate: 'fast' })
    console.log(use(optimizer).use === optimizer, typeof testVerifier)`
  for (const file of ['path.ts', 'path.js']) writeFileSync(join(project, file), code)
  checkTypes(project)
  expect(run(project, 'node', 'path.js')).toBe('true function\n')
}

/** `path` is what a config's `$schema` would name. */
export function hasSchema(project: string, path: string): void {
  expect(JSON.parse(readFileSync(join(project, path), 'utf8')).properties).toHaveProperty('plugins')
}
