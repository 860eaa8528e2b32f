import { expect, test } from 'vitest'
import { fuzz } from '../../support/math.js'

test('a long fuzzing run finds no crash or hang', () => expect(fuzz(200_000)).toEqual([]))
