import { expect, onTestFinished, test, vi } from 'vitest'
import { Display } from '../src/display.js'
import { stepLine, summaryText } from '../src/report.js'
import { sampleReplies } from '../src/samples.js'
import { duration } from '../src/units.js'

function screen(isTTY: boolean) {
  vi.useFakeTimers({ toFake: ['performance', 'setInterval', 'clearInterval'] })
  vi.stubEnv('TERM', 'xterm')
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs())
  const written: string[] = []
  return { written, display: new Display({ isTTY, columns: 60, write: (text) => written.push(text) }) }
}

test('a pipe gets a plain line now and then', () => {
  const { display, written } = screen(false)
  for (let done = 0; done <= 20; done++) {
    display.progress({ label: 'model.safetensors', done: done * 1e7, total: 2e8, unit: 'bytes' })
    vi.advanceTimersByTime(1000)
  }
  display.close()
  expect(written).toEqual(['model.safetensors 150 MB of 200 MB · 5.0s left\n', 'model.safetensors: 200 MB\n'])
})

test('a terminal gets one line, which fits, gives way to messages and is gone at the end', () => {
  const { display, written } = screen(true)
  display.lead(() => 'step 2/9')
  vi.advanceTimersByTime(200)
  display.progress({ label: `sampling \x1b[2J${'x'.repeat(99)}`, done: 1, total: 4 })
  expect(written.at(-1)).toBe(`\r${'step 2/9 · sampling \\u001b[2J'.padEnd(59, 'x')}\x1b[K`)
  display.line('note \x07')
  expect(written.slice(-3, -1)).toEqual(['\r\x1b[K', 'note \\u0007\n'])
  display.close()
  expect(written.at(-1)).toBe('\r\x1b[K')
})

test('a step leads with what shows learning, not with the loss', () => {
  const step = { step: 7, accuracy: 0.25, usefulGroups: 0.5, entropy: 1.5, gradNorm: null, reward: 0.3, loss: 0 }
  expect(stepLine({ ...step, length: 40.2, seconds: 4.21 } as never, 60, 3725)).toBe(
    'step  7/60  accuracy  25%  groups with variance  50%  entropy 1.500  grad     –  reward 0.300  length 40  4.2s  1h02m left',
  )
  expect([9.96, 59.6, 61].map(duration)).toEqual(['10.0s', '1m00s', '1m01s'])
})

test('groups that only a bonus ranks are not shown as useful, and those that partial credit ranks are', () => {
  const line = (figures) => stepLine({ step: 1, accuracy: 0, usefulGroups: 0.75, entropy: 1, ...figures }, 9, 0)
  expect(line({ mixedGroups: 0, signalGroups: 0 })).toContain('groups with variance   0%  bonus only  75%  entropy')
  expect(line({ mixedGroups: 0.25 })).toContain('groups with variance  25%  bonus only  50%  entropy')
  expect(line({ mixedGroups: 0, signalGroups: 0.75 })).toContain('groups with variance  75%  entropy')
})

test('the samples are tasks that changed, in both directions, with their counts', () => {
  const evaluation = (marks: string) => ({
    metrics: {},
    replies: [...marks].map((mark, at) => ({
      task: { id: `${at}`, prompt: `Q${at}` },
      text: mark,
      strict: mark === '+',
    })),
  })
  const shown = (before: string, after: string, count: number) =>
    sampleReplies(evaluation(before) as never, evaluation(after) as never, count).join('\n')
  expect(shown('+-----+', '+-++++-', 3)).toMatch(/^Of 7 tasks, 4 went from incorrect to correct and 1 the other way/)
  expect(shown('+-----+', '+-++++-', 3).match(/Q\d/g)).toEqual(['Q2', 'Q6', 'Q3'])
  expect(shown('--++', '-+--', 4).match(/Q\d/g)).toEqual(['Q2', 'Q1', 'Q3', 'Q0'])
  expect(shown('-', '+', 0)).toBe('')
})

test('the summary has intervals, the gain, the constant answer and replies as plain text', () => {
  const task = { id: 'a', prompt: [{ role: 'user', content: 'Two\nand two?' }], reference: '4' }
  const evaluation = (strict, text, metrics) => ({
    n: 200,
    strict,
    lenient: null,
    metrics: { strictLow: strict - 0.05, strictHigh: strict + 0.05, cutOff: 0, ...metrics },
    constant: { answer: '4', score: 0.06 },
    replies: [{ task, text, strict: strict > 0.2, lenient: true }],
  })
  const before = evaluation(0.1, '4 \x1b]0;title\x07', {})
  const after = evaluation(0.5, '\\boxed{4}', { strictGain: 0.4, strictGainLow: 0.3, strictGainHigh: 0.5 })
  const summary = { status: 'finished', steps: 9, seconds: 61, eval: { before, after } }
  const text = summaryText({ folder: '/runs/a', summary, before, after } as never, 3)
  expect(text).toMatch(/strict +10.0% \(5.0 to 15.0\) +50.0% \(45.0 to 55.0\) +\+40.0 \(\+30.0 to \+50.0\)/)
  expect(text).toContain(
    'Task: Two and two? (reference: 4)\n  before, correct but not in the format: 4 \\u001b]0;title\\u0007',
  )
  expect(text).toMatch(/"4", scores 6.0%.*Finished 9 steps in 1m01s.*Run folder: \/runs\/a\n.*rlvr chat \/runs\/a\n/s)
})
