// A project's runs go with it.
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from './support/scratch.js'
import { smallProject, succeed, write } from './support/small-project.js'
import { readJson } from './support/tiny-run.js'

const weightsOf = (run: string): Buffer => readFileSync(join(run, 'adapter/adapter_model.safetensors'))

test('a moved project evaluates, resumes to the same bytes, exports and starts anew, from a subfolder', async () => {
  const top = scratch()
  const [old, moved] = [smallProject(join(top, 'old')), join(top, 'deeper/moved')]
  const flags = `--data ${old}/tasks.jsonl --set model.name=${old}/model --verifier ./letters.mjs#verifier`
  await succeed(old, `train small.json ${flags} --steps 2 --out ${top}/whole`)
  await succeed(old, `train small.json ${flags} --out runs/a`)
  expect(readFileSync(join(old, 'runs/a/config.json'), 'utf8')).not.toContain(top)
  mkdirSync(join(top, 'deeper'))
  renameSync(old, moved)

  const cwd = join(moved, 'runs')
  const { n, strict } = readJson(cwd, 'a/summary.json').eval.after
  expect((await succeed(cwd, 'eval a --json')).lines()).toMatchObject([{ n, strict }])
  await succeed(cwd, 'export a --out out')
  expect(readJson(cwd, 'out/adapter_config.json').base_model_name_or_path).toBe(join(moved, 'model'))
  await succeed(cwd, 'train --resume --out a --steps 2')
  expect(weightsOf(join(cwd, 'a')).equals(weightsOf(join(top, 'whole')))).toBe(true)
  await succeed(cwd, 'train --from a --out b --steps 1')

  renameSync(moved, old)
  await succeed(old, 'train --resume --out runs/b --steps 2')
})

test('a copy uses its own files, also for a run that lies beside the original', async () => {
  const top = scratch()
  const [old, copy] = [smallProject(join(top, 'old')), join(top, 'copy')]
  await succeed(old, 'train small.json --out ../runs/a')
  cpSync(old, copy, { recursive: true })
  write(old, { 'letters.mjs': 'throw new Error("the old copy")', 'tasks.jsonl': '' })
  rmSync(join(old, 'model/model.safetensors'))
  await succeed(copy, 'eval ../runs/a')
  await succeed(copy, 'train --from ../runs/a --out ../runs/b')

  const cwd = join(scratch(), 'top/copy')
  renameSync(top, join(cwd, '..'))
  await succeed(cwd, 'train --resume --out ../runs/b --steps 2')
})
