import { test } from 'vitest'
import { passWorkerTests } from '../../support/worker-tests.js'

test('the decode step, a layer and the head compile without a graph break', (context) =>
  passWorkerTests(context, 'compiles'))
