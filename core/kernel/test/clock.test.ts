import { expect, onTestFinished, test, vi } from 'vitest'
import { Clock } from '../src/wire/clock.js'

function fakeClock(): Clock {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  return new Clock()
}
const wait = (seconds: number) => new Promise((done) => setTimeout(done, seconds * 1000))

test('nested and parallel calls count once, and idle time not at all', async () => {
  const clock = fakeClock()
  const done = clock.time('outer', async () => {
    await wait(1)
    await Promise.all([2, 3].map((seconds) => clock.time('inner', () => wait(seconds))))
  })
  await vi.advanceTimersByTimeAsync(10_000)
  await done
  expect(clock.take()).toEqual({ outer: 1, inner: 3 })
  expect(clock.take()).toEqual({})
})

test('a call that fails stops its clock', async () => {
  const clock = fakeClock()
  expect(() => clock.time('a', () => JSON.parse('{'))).toThrow()
  await expect(clock.time('b', () => Promise.reject(new Error('no')))).rejects.toThrow('no')
  vi.advanceTimersByTime(5000)
  expect(clock.take()).toEqual({ a: 0, b: 0 })
})

test('a watched service keeps its private state and stays synchronous, frozen or not', () => {
  const clock = fakeClock()
  class Counter {
    #count = 0
    get count() {
      return this.#count
    }
    add = () => {
      vi.advanceTimersByTime(2000)
      return ++this.#count
    }
  }
  const watched = clock.watch('counter', Object.freeze(new Counter()))
  expect([watched.add(), watched.count]).toEqual([1, 1])
  expect(clock.take()).toEqual({ counter: 2 })
})
