import { test } from 'vitest'
import { passWorkerTests } from './support/worker-tests.js'

test("the worker's CUDA paths give the CPU's results", (context) => passWorkerTests(context, 'not compiles'))
