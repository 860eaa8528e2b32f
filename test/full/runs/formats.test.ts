import { test } from 'vitest'
import { needPython } from '../../support/needs.js'
import { evaluatesExportsAndResumes, isLora, stored } from '../../support/stored-runs.js'

test.for(stored.filter((name) => !isLora(name)))('%s is evaluated, exported and resumed', (name, context) =>
  evaluatesExportsAndResumes(name, { RLVR_PYTHON: needPython(context) }),
)
