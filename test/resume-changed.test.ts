// A resume on other weights or other code is refused, and a harmless change is not.
import {
  closeSync,
  cpSync,
  ftruncateSync,
  openSync,
  readFileSync,
  renameSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import { digestOfFile } from '@rlvr/stored-config'
import { expect, test, vi } from 'vitest'
import { scratch } from './support/scratch.js'
import { BUILT_INS, edit, LETTERS, refused, smallProject, succeed, write } from './support/small-project.js'
import { readJson, tinyRun } from './support/tiny-run.js'

const resume = (steps: number): string => `train --resume --out run --steps ${steps}`

function flipAWeight(file: string): void {
  const bytes = readFileSync(file)
  bytes[bytes.length - 401] ^= 128
  writeFileSync(file, bytes)
}

test('an edited verifier is refused, and is allowed for one resume at a time', async () => {
  const cwd = smallProject(scratch())
  await succeed(cwd, 'train small.json --out run')
  edit(join(cwd, 'letters.mjs'), 'answer === task', 'answer !== task')
  expect(await refused(cwd, resume(2))).toMatch(
    /\n {2}verifier has different code: .*letters.mjs\nUndo.*allowChanges=\["verifier"\]/,
  )
  expect((await succeed(cwd, 'eval run')).stderr).toMatch(/letters.mjs changed after/)
  await succeed(cwd, `${resume(2)} --set store.allowChanges=["verifier"]`)
  edit(join(cwd, 'letters.mjs'), 'answer !== task', 'answer === task')
  expect(await refused(cwd, resume(3))).toContain('verifier has different code')
})

test('in a TypeScript config, the steps may change and an inline verifier may not', async () => {
  const cwd = smallProject(scratch())
  write(cwd, {
    'rlvr.config.ts': `import { defineConfig, defineVerifier, use } from 'rlvr'
const wanted = 'a'
const verifier = defineVerifier({
  name: 'mine',
  bounded: true,
  verify: ({ answer }) => ({ verdict: answer === wanted ? 'accepted' : 'rejected', score: Number(answer === wanted), confidence: 1, reason: '' }),
})
export default defineConfig({ steps: 1, plugins: [...${JSON.stringify(BUILT_INS)}, use(verifier, { id: 'verifier' })] })`,
  })
  await succeed(cwd, 'train --out run')
  edit(join(cwd, 'rlvr.config.ts'), '{ steps: 1,', '{ steps: 2,')
  await succeed(cwd, 'train --resume --out run')
  expect(readJson(cwd, 'run/summary.json').steps).toBe(2)
  edit(join(cwd, 'rlvr.config.ts'), "wanted = 'a'", "wanted = 'b'")
  expect(await refused(cwd, resume(3))).toContain('verifier has different code: there are changes in rlvr.config.ts')
})

test('other base weights are refused by a resume, an evaluation and an export', async () => {
  const cwd = smallProject(scratch())
  await succeed(cwd, 'train small.json --out run')
  flipAWeight(join(cwd, 'model/model.safetensors'))
  expect(await refused(cwd, resume(2))).toMatch(/model.name has different contents: .*model.safetensors/)
  for (const line of ['eval run', 'export run --out out'])
    expect(await refused(cwd, line)).toMatch(/not the base model .* differs in model.safetensors.*--model/)
  expect((await succeed(cwd, 'eval run --model model')).stderr).toMatch(/Warning.*not the base model/)
  await succeed(cwd, `${resume(2)} --set store.allowChanges=["model"]`)
})

test("a model's other files and a starting adapter count, but not their place, time or line endings", async () => {
  const cwd = smallProject(scratch(), [])
  await tinyRun(cwd, { config: 'small.json', out: 'first' })
  const again = (...set: string[]) =>
    tinyRun(cwd, { config: 'small.json', out: 'run', resume: true, set: ['engine.adapter=first/adapter', ...set] })
  await again()

  renameSync(join(cwd, 'model'), join(cwd, 'base'))
  utimesSync(join(cwd, 'base/model.safetensors'), 1, 1)
  for (const file of ['tasks.jsonl', 'base/config.json']) edit(join(cwd, file), '\n', '\r\n')
  expect(await again('model.name=base')).toMatchObject({ status: 'finished' })

  write(cwd, { 'base/chat_template.jinja': '{{ messages[0].content }}' })
  flipAWeight(join(cwd, 'first/adapter/adapter_model.safetensors'))
  expect((await again('model.name=base')).reason).toMatch(
    /chat_template.jinja\n.*adapter_model.safetensors.*\["model.name","engine.adapter"\]/s,
  )
})

test('a Hub model whose branch has moved is refused, and its old commit is not', async () => {
  const cwd = smallProject(scratch(), [...LETTERS, { id: 'model', options: { name: 'some/model' } }])
  const env = { HF_HUB_CACHE: join(cwd, 'hub'), HF_HUB_OFFLINE: '1' }
  const [repo, old, next] = [join(cwd, 'hub/models--some--model'), 'a'.repeat(40), 'b'.repeat(40)]
  for (const commit of [old, next]) cpSync(join(cwd, 'model'), join(repo, 'snapshots', commit), { recursive: true })
  flipAWeight(join(repo, 'snapshots', next, 'model.safetensors'))
  write(repo, { 'refs/main': old })
  await succeed(cwd, 'train small.json --out run', env)
  write(repo, { 'refs/main': next })
  await expect(succeed(cwd, resume(2), env)).rejects.toThrow(/model.name has different contents.*model.revision=a{40}/s)
  await succeed(cwd, `${resume(2)} --set model.revision=${old}`, env)
})

test('an edit in the middle of a large file is found, though its size and time are as they were', async () => {
  const folder = scratch()
  vi.stubEnv('XDG_CACHE_HOME', folder)
  const path = join(folder, 'model.safetensors')
  const file = openSync(path, 'w')
  ftruncateSync(file, 80 << 20)
  utimesSync(path, 1, 1)
  const before = await digestOfFile(path)
  expect(await digestOfFile(path)).toBe(before)
  writeSync(file, 'x', 40 << 20)
  closeSync(file)
  utimesSync(path, 1, 1)
  expect(await digestOfFile(path)).not.toBe(before)
  vi.unstubAllEnvs()
})
