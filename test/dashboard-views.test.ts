// Held-out problems, verdicts, the recipe and "Try it", in Chromium.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadModel } from '@rlvr/cli'
import { verifyText } from '@rlvr/plugin-verifier-text'
import { expect, test } from 'vitest'
import { episodeOf, writeRun, writeTest } from '../plugins/dashboard/test/support.js'
import { rlvr } from './support/cli.js'
import { served, soon, startUi, textOf, textsOf, useBrowser } from './support/dashboard.js'
import { scratch } from './support/scratch.js'
import { readJson, tinyModel, tinyProject } from './support/tiny-run.js'

const open = useBrowser()

test("a run's held-out problems agree with its files, and both its models answer a question", async (context) => {
  const cwd = tinyProject(scratch())
  await rlvr('train --out run --steps 4 --set eval.tasks=40 --set optimizer.learningRate=0.05'.split(' '), { cwd })
  const { url } = await startUi(cwd, 'run')
  const page = await open(context, url)
  const { losses, wins } = readJson(cwd, 'run/summary.json').eval.after.stageChange
  await textsOf(page, '.held-out .badge').toEqual([`${wins} fixed`, `${losses} newly incorrect`])
  await page.getByText('newly incorrect').click()
  await textOf(page, '.pages').toBe(`${losses} tasks`)
  const [before, after] = ['0-before', '4-after'].map(
    (name) => readJson(cwd, `run/evaluations/step-00000${name}-test.json`).replies,
  )
  const broken = after.filter(({ strict }, at) => before[at].strict && !strict)
  await textsOf(page, '.case .prompt').toEqual(broken.map(({ task }) => task.prompt))
  await textsOf(page, '.case:nth-of-type(1) .reply header b').toEqual(['Before', 'After'])

  await page.keyboard.press('7')
  await page.getByLabel('Reference').fill('a')
  await page.getByLabel('Prompt').fill('Say 7.')
  await page.keyboard.press('Enter')
  for (const [title, checkpoint] of [['Base model', 'base'], ['Trained model']]) {
    const model = await loadModel(join(cwd, 'run'), { checkpoint })
    const { text, answer } = await model.generate('Say 7.').finally(() => model.close())
    const card = `[aria-label="${title}"][aria-busy=false]`
    await textOf(page, `${card} .badge`).toBe(answer === 'a' ? 'accepted' : 'rejected')
    expect(await page.locator(`${card} .body`).textContent()).toContain(/[\w ]*/.exec(text)![0])
  }
  const [base, trained] = await page.locator('.reply .body').allTextContents()
  expect(base).not.toBe(trained)
  await page.getByLabel('Prompt').fill('7'.repeat(5000))
  await page.keyboard.press('Enter')
  await textOf(page, '.notice.critical').toContain('tokens')
})

test('problems are filtered by change, stage, domain, reason and text, a page at a time', async (context) => {
  const run = await writeRun(join(scratch(), 'run'), [[], []])
  const replies = (isRight: (n: number) => boolean) =>
    Array.from({ length: 60 }, (_, n) => ({
      task: { id: `t${n}`, prompt: `Problem ${n}.`, domain: n < 45 ? 'sums' : 'words' },
      text: isRight(n) ? 'Right' : `Guess ${n}`,
      tokens: 1,
      answer: null,
      strict: isRight(n),
      reason: isRight(n) ? 'match' : n % 2 ? 'mismatch' : 'no-answer',
    }))
  await writeTest(
    run,
    0,
    'before',
    replies((n) => n < 10),
  )
  await writeTest(
    run,
    1,
    'during',
    replies((n) => n < 50),
    { stage: 'warm-up' },
  )
  await writeTest(
    run,
    2,
    'after',
    replies((n) => n >= 3 && n < 40),
  )
  const page = await open(context, `${await served(run)}#/held-out?run=run`)
  const counts = () => textsOf(page, '[aria-label=Change] button')
  await counts().toEqual(['All', 'Newly incorrect 3', 'Fixed 30', 'Still incorrect 20', 'Still correct 7'])
  await textsOf(page, '.case:nth-of-type(1) .reply header b').toEqual(['Before', 'After warm-up', 'After'])
  await page.getByRole('link', { name: 'Next' }).click()
  await textOf(page, '.pages .hint').toBe('21 to 40 of 60 tasks')
  await page.getByLabel('Compare from').selectOption('After warm-up')
  await counts().toEqual(['All', 'Newly incorrect 13', 'Fixed 0', 'Still incorrect 10', 'Still correct 37'])
  await page.getByLabel('Domain').selectOption('words')
  await page.getByRole('button', { name: 'Newly incorrect' }).click()
  await page.getByLabel('Reason').selectOption('Differs from the reference (3)')
  await textsOf(page, '.case .prompt').toEqual(['Problem 45.', 'Problem 47.', 'Problem 49.'])
  await page.getByRole('searchbox').fill('guess 47')
  await textsOf(page, '.case .prompt').toEqual(['Problem 47.'])
})

test('failed tests are a list, code keeps its form, and JSON and SQL verdicts are differences', async (context) => {
  const task = { id: 'a', prompt: 'Do.', reference: '{"city": "Oslo", "day": 3}' }
  const judged = (text: string, verdict: object) =>
    episodeOf(task, text, 'rejected', { answer: text, verdict: { verdict: 'rejected', ...verdict } })
  const [program, json] = ['def f(x):\n    return $x$', '{"city": "Rome", "more": 1}']
  const tests = [
    { name: 'f(1)', status: 'passed' },
    { name: 'f(2)', status: 'wrong-answer', message: 'got 3' },
    { name: 'f(3)', status: 'timeout' },
  ]
  const episodes = [
    judged(program, { reason: 'wrong-answer', details: { language: 'python', passed: 1, total: 3, tests } }),
    judged(json, verifyText(json, task.reference)),
    judged('SELECT 1', {
      reason: 'mismatch',
      details: { rows: 1, expectedRows: 1, missingRows: ["'Ann', 3"], extraRows: ['1'] },
    }),
  ]
  const page = await open(
    context,
    `${await served(await writeRun(join(scratch(), 'run'), [[{ task, episodes }]]))}#/rollouts?run=run`,
  )
  const faults = (at: number) =>
    soon(() =>
      page
        .locator(`.reply:nth-child(${at}) .faults li`)
        .evaluateAll((all) => all.map((li) => `${li.dataset.sign} ${li.textContent}`)),
    )
  await faults(1).toEqual(['✗ f(2)got 3', '✗ f(3)Runs out of time'])
  await faults(2).toEqual(['− city: "Oslo"', '+ city: "Rome"', '− day: 3', '+ more: 1'])
  await faults(3).toEqual(["− 'Ann', 3", '+ 1'])
  const body = await page
    .locator('.reply .body')
    .first()
    .evaluate((one) => [one.textContent, getComputedStyle(one).whiteSpace, getComputedStyle(one).fontFamily])
  expect(body).toEqual([program, 'pre-wrap', expect.stringContaining('Mono')])
  await textOf(page, '.reply .facts').toContain('Returns an incorrect value wrong-answer')
})

test('a recipe shows each choice with its reason, and the weights that were handed over', async (context) => {
  const cwd = scratch()
  const rows = Array.from({ length: 80 }, (_, n) => ({ question: `Ticket ${n}`, answer: n % 2 ? 'a' : 'b' }))
  writeFileSync(join(cwd, 'tasks.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  const flags = ['--model', tinyModel, '--steps', '2', '--engine', 'onnx', '--set', 'optimizer.learningRate=0']
  const { code, stderr, lines } = await rlvr(['train', '--data', 'tasks.jsonl', '--out', 'run', '--json', ...flags], {
    cwd,
  })
  expect(code, stderr).toBe(0)
  const page = await open(context, await served(join(cwd, 'run')))
  await textOf(page, '.notice').toContain("The model is not the last step's")
  await page.keyboard.press('6')
  await textOf(page, '[aria-label=Weights] td').toContain('The weights that the stage started with')
  const shown = await page.locator('[aria-label=Recipe]').textContent()
  const choices = lines().find(({ type }) => type === 'recipe').plugins[1].plugins
  const told = choices.filter(
    ({ id, reason }) => reason && ['verifier', 'extractor', 'environment', 'reward', 'eval'].includes(id),
  )
  expect(told.length).toBeGreaterThan(3)
  for (const { reason } of told) expect(shown).toContain(reason)
})
