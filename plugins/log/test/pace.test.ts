import { createRandom } from '@rlvr/core'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Pace } from '../src/pace.js'

type Course = [seconds: number, done: number][]

/** At each moment that has an estimate, its ratio to the time that was really left. */
function errorsOf(course: Course): number[] {
  const clock = vi.spyOn(performance, 'now')
  onTestFinished(() => clock.mockRestore())
  const [pace, [end, total]] = [new Pace(), course.at(-1)!]
  return course.slice(0, -1).flatMap(([seconds, done]) => {
    clock.mockReturnValue(1000 * seconds)
    pace.add(done, total)
    const left = pace.secondsLeft(done, total)
    return left === undefined ? [] : left / (end - seconds)
  })
}

/** A batch of `rows` that refills as completions of 20 to 60 tokens end. Time goes by the tokens computed. */
function refilling(total: number, rows: number, promptTokens: number): Course {
  const [random, course] = [createRandom(total, rows), [[0, 0]] as Course]
  let [batch, started, tokens] = [[] as number[], 0, 0]
  while (course.at(-1)![1] < total) {
    for (; batch.length < rows && started < total; started++) {
      batch.push(20 + 40 * random.next())
      tokens += promptTokens
    }
    tokens += 8 + batch.length
    batch = batch.map((left) => left - 1).filter((left) => left > 0)
    course.push([tokens / 500, started - batch.length])
  }
  return course
}

const batches = [200, 301, 1000, 5000].flatMap((total) =>
  [8, 32, 100, 256].flatMap((rows) => [20, 300].map((promptTokens) => [total, rows, promptTokens] as const)),
)

test.each(batches)('%i tasks in %i rows with prompts of %i tokens: no estimate is far out', (...batch) => {
  expect(errorsOf(refilling(...batch)).filter((error) => !(error > 0.5 && error < 2))).toEqual([])
})

test('a long count has an estimate for most of its time', () => {
  const course = refilling(2000, 100, 60)
  expect(errorsOf(course).length / course.length).toBeGreaterThan(0.6)
})

test('a count that speeds up, as a real evaluation did, has none', () => {
  const seconds = [0, 90, 125, 143, 158, 173, 188, 203, 210]
  const done = [0, 1, 20, 39, 73, 177, 256, 288, 301]
  expect(errorsOf(seconds.map((time, at) => [time, done[at]!]))).toEqual([])
})

test('a count that stalls loses its estimate', () => {
  const steady: Course = Array.from({ length: 51 }, (_, at) => [at, at])
  const shown = (more: Course) => errorsOf([...steady, ...more, [200, 100]]).length
  expect(shown([[51, 50]])).toBe(shown([]) + 1)
  expect(shown([[80, 50]])).toBe(shown([]))
})
