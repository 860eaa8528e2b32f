import { test } from 'vitest'
import { learnsWordProblems } from '../../support/recipes.js'

test('word problems, seed 1', (context) => learnsWordProblems(context, 1))
