import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { verifyMath } from '../src/index.js'

const folder = new URL('cases/', import.meta.url)

describe.each(readdirSync(folder))('%s', (file) => {
  const rows = readFileSync(new URL(file, folder), 'utf8').trim().split(/\r?\n/).slice(1)
  test.each(rows.map((row) => row.split(' ‖ ')))('%s', (reference, right, wrong, unevaluated) => {
    const failing = (answers: string[], verdict: string) =>
      answers.filter((answer) => verifyMath(answer, reference).verdict !== verdict)
    expect(failing(right.split(' ¦ '), 'accepted')).toEqual([])
    expect(failing(wrong.split(' ¦ '), 'rejected')).toEqual([])
    // This reason is only given to an answer of the right value.
    expect(
      unevaluated?.split(' ¦ ').filter((answer) => verifyMath(answer, reference).reason !== 'unevaluated') ?? [],
    ).toEqual([])
  })
})
