import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { loadModel } from '@rlvr/cli'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { root } from '../scripts/workspace.js'
import { rlvr } from './support/cli.js'
import { tinyAdapter, tinyModel } from './support/models.js'
import { needPython } from './support/needs.js'

const QUESTIONS = ['Où est 12 + 7?', 'Add 3 and 4.', 'Hi']
const cwd = mkdtempSync(join(tmpdir(), 'rlvr-test-'))
afterAll(() => rmSync(cwd, { recursive: true, force: true }))
let summary: string
let expected: { text: string; answer: string | null }[]

function chat(input: string | Buffer, ...args: string[]) {
  const running = rlvr(['chat', ...args], { cwd })
  running.child.stdin!.end(input)
  return running
}

beforeAll(async () => {
  const set = [
    `engine.adapter=${tinyAdapter()}`,
    'eval.tasks=2',
    'run.maxTokens=8',
    'run.prompts=2',
    'extractor.format=whole',
  ]
  const flags = ['--model', tinyModel(), '--steps', '1', '--out', 'my run', ...set.flatMap((one) => ['--set', one])]
  summary = (await rlvr(['train', 'r1-zero', ...flags], { cwd })).stdout
  const model = await loadModel(join(cwd, 'my run'))
  expected = (await Promise.all(QUESTIONS.map((one) => model.generate(one)))).map(({ text, answer }) => ({
    text,
    answer,
  }))
  await model.close()
})

test("a run's closing summary names the command", () => {
  expect(summary).toContain("rlvr chat 'my run'\n")
})

describe('piped input', () => {
  test.for([
    ['plain lines', `${QUESTIONS.join('\n')}\n`],
    [
      'a byte order mark, CRLF, stray spaces, blank lines and no last line end',
      `\uFEFF${QUESTIONS.join('  \r\n \r\n')}`,
    ],
    ["PowerShell's UTF-16", Buffer.from(`\uFEFF${QUESTIONS.join('\r\n')}\r\n`, 'utf16le')],
  ] as const)('gives each line its text and answer, from %s', async ([, input]) => {
    const { code, lines } = await chat(input, 'my run', '--json')
    expect([code, lines()]).toEqual([0, expected])
  })

  test('answers a line before the next is written', async () => {
    const running = rlvr(['chat', 'my run', '--json'], { cwd })
    running.child.stdin!.write(`${QUESTIONS[0]}\n`)
    expect(JSON.parse((await once(running.child.stdout!, 'data'))[0])).toEqual(expected[0])
    running.child.kill('SIGINT')
    await running
  })

  test('a line that is too long keeps its place, and the others are answered', async () => {
    const { code, lines, stderr } = await chat(`${'x '.repeat(1e6)}\n${QUESTIONS[1]}`, 'my run', '--json')
    expect([code, lines()]).toEqual([2, [{ text: '', answer: null, error: expect.any(String) }, expected[1]]])
    expect(stderr).toMatch(/Line 1 has no answer.*context holds/)
  })

  test("--base adds the base model's answer to the same prompt", async () => {
    const [{ base, ...trained }] = (await chat('', 'my run', QUESTIONS[0], '--base', '--json')).lines()
    expect(trained).toEqual(expected[0])
    expect(base.text).not.toBe(trained.text)
    expect((await chat('', 'my run', QUESTIONS[0], '--checkpoint', 'base', '--json')).lines()).toEqual([base])
  })

  test('control characters are spelled out', async () => {
    const { stdout } = await chat('a\n'.repeat(8), tinyModel(), '--temperature', '100', '--max-tokens', '50')
    expect(stdout).toMatch(/\\u00[01]/)
    expect(stdout).not.toMatch(/[^\P{Cc}\n\t]/u)
  })
})

test('bad input names its cause', async () => {
  mkdirSync(join(cwd, 'runs/empty'), { recursive: true })
  const cases: [string[], RegExp][] = [
    [['runs/frist'], /There is no folder .*frist/],
    [['runs/empty'], /is not a run, adapter, export or model/],
    [['my run', '--max-tokens', 'many'], /--max-tokens must be a whole number above 0, not many/],
    [['my run', '--history'], /--history is for a terminal/],
    [[tinyModel(), '--checkpoint', 'best'], /--checkpoint selects a checkpoint of a run/],
  ]
  for (const [args, message] of cases)
    expect(await chat('', ...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
})

test('in a terminal, it takes lines until Ctrl-D, and remembers them until /new', async (context) => {
  const command = [process.execPath, join(root, 'core/cli/dist/bin.js'), 'chat', tinyModel(), '--json']
  const flags = ['--max-tokens', '6']
  const script = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'
  const child = spawn(needPython(context), ['-c', script, ...command, ...flags])
  let screen = ''
  child.stdout.setEncoding('utf8').on('data', (more) => (screen += more))
  const prompts = () => screen.split('> ').length
  async function type(keys: string) {
    const before = prompts()
    child.stdin.write(keys)
    await expect.poll(prompts, { timeout: 60_000 }).toBeGreaterThan(before)
  }
  await type('')
  for (const keys of ['one\\\rtwo\r', 'one\\\rtwo\r', '/new\r', 'one\\\rtwo\r']) await type(keys)
  child.stdin.write('\x04')
  expect(await once(child, 'exit')).toEqual([0, null])

  const model = await loadModel(tinyModel())
  const question = { role: 'user', content: 'one\ntwo' }
  const { text: first } = await model.generate([question], { maxTokens: 6 })
  const { text: second } = await model.generate([question, { role: 'assistant', content: first }, question], {
    maxTokens: 6,
  })
  await model.close()
  expect([...screen.matchAll(/\{"text".*\}/g)].map(([line]) => JSON.parse(line).text)).toEqual([first, second, first])
})

describe('the API', () => {
  test('streams what it generates, repeats a seed, and leaves out a stop string', async () => {
    const model = await loadModel(join(cwd, 'my run'))
    const options = { temperature: 1, seed: 3, maxTokens: 30 }
    const whole = await model.generate('Hi', options)
    const chunks = []
    for await (const chunk of model.stream('Hi', options)) chunks.push(chunk)
    expect(chunks.length).toBeGreaterThan(1)
    expect(chunks.map(({ delta }) => delta).join('')).toBe(whole.text)
    expect(chunks.at(-1)).toMatchObject(whole)
    expect((await model.generate('Hi', { ...options, seed: 4 })).text).not.toBe(whole.text)
    const stop = /[a-z]/i.exec(whole.text.slice(3))![0]
    const text = whole.text.split(stop)[0]
    expect(await model.generate('Hi', { ...options, stop: [stop] })).toMatchObject({ text, stop: 'stop' })
    await expect(model.generate('Hi', { topP: 2 })).rejects.toThrow('topP must be from 0 to 1, not 2.')
    await expect(model.generate('Hi', { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i)
    await expect(model.generate(42 as never)).rejects.toThrow(/must be a text/)
    await model.close()
  })

  test('a program of three lines ends by itself', async () => {
    const program = join(cwd, 'app.mjs')
    const lines = [
      `import { loadModel } from ${JSON.stringify(join(root, 'core/cli/dist/index.js'))}`,
      "const model = await loadModel('my run')",
      `console.log(JSON.stringify(await model.generate(${JSON.stringify(QUESTIONS[0])})))`,
    ]
    writeFileSync(program, lines.join('\n'))
    const child = spawn(process.execPath, [program], { cwd })
    const [[printed], [code]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')])
    expect([code, JSON.parse(printed)]).toMatchObject([0, expected[0]])
  })
})
