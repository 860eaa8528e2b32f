import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { RunWriter } from '../src/index.js'

test('a folder is locked while a run holds it, and a killed holder blocks nobody', async () => {
  const path = scratch()
  const module = new URL('../dist/index.js', import.meta.url).href
  const script = `const { RunWriter } = await import(${JSON.stringify(module)})
    await RunWriter.claim(process.argv[1], false); console.log('held'); process.stdin.resume()`
  const holder = spawn(process.execPath, ['--input-type=module', '-e', script, path])
  onTestFinished(() => void holder.kill('SIGKILL'))
  await once(holder.stdout, 'data')
  await expect(RunWriter.claim(path, true)).rejects.toThrow(`locked: process ${holder.pid}`)

  holder.kill('SIGKILL')
  await once(holder, 'exit')
  const folder = await RunWriter.claim(path, true)
  await expect(RunWriter.claim(path, true)).rejects.toThrow('locked: this process')
  await folder.close()
  expect(readdirSync(path)).toEqual([])
})

test("another machine's lock holds until it goes untouched", async () => {
  const path = scratch()
  const lock = join(path, '.lock-abc-1-1')
  writeFileSync(lock, '')
  await expect(RunWriter.claim(path, false)).rejects.toThrow('another machine')
  utimesSync(lock, 0, 0)
  await (await RunWriter.claim(path, false)).close()
  expect(readdirSync(path)).toEqual([])
})

test.each([
  ['notes.txt', false, 'not empty'],
  ['notes.txt', true, 'holds no run'],
  ['config.json', false, 'Add --resume'],
])('a folder with %s (resume: %s) is left as it is', async (name, resume, message) => {
  const path = scratch()
  writeFileSync(join(path, name), 'mine')
  await expect(RunWriter.claim(path, resume)).rejects.toThrow(message)
  expect(readdirSync(path)).toEqual([name])
  await expect(RunWriter.claim(join(path, name), resume)).rejects.toThrow('cannot be the run folder')
})

test.each([
  ['{"format": 2}', 'has format 2, and this version reads up to 1'],
  ['{"model_type": "llama"}', 'not a file of a run'],
  ['{"format": 1}', 'not a file of a run'],
  ['{"form', 'is damaged'],
  ['null', 'is damaged'],
])('the config %s is refused', async (text, message) => {
  const path = scratch()
  writeFileSync(join(path, 'config.json'), text)
  const folder = await RunWriter.claim(path, true)
  expect(() => folder.config()).toThrow(message)
  await folder.close()
})

test('runs that start together get a folder each', async () => {
  const parent = join(scratch(), 'runs')
  const folders = await Promise.all([1, 2, 3].map(() => RunWriter.fresh(parent)))
  expect(new Set(folders.map(({ folder }) => folder)).size).toBe(3)
  for (const folder of folders) await folder.close()
})

test('a rewind drops later steps and half a line', async () => {
  const folder = await RunWriter.claim(scratch(), false)
  const kept = '{"step":1,"stage":"é"}\n{"step":2,"stage":"é"}\n'
  mkdirSync(folder.paths.rollouts)
  for (const name of ['step-000002.jsonl', 'step-000003.jsonl', '.step-000004.jsonl.partial']) {
    writeFileSync(join(folder.paths.rollouts, name), '')
  }
  for (const tail of ['{"step":3,"stage":"é"}\n{"step":4,"st', '{"ste', '']) {
    writeFileSync(folder.paths.metrics, kept + tail)
    await folder.rewind(2)
    expect(readFileSync(folder.paths.metrics, 'utf8')).toBe(kept)
  }
  expect(readdirSync(folder.paths.rollouts)).toEqual(['step-000002.jsonl'])
  await folder.close()
})
