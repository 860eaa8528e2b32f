import { test } from 'vitest'
import { learnsWordProblems } from '../../support/recipes.js'

test('word problems, seed 0', (context) => learnsWordProblems(context, 0))
