import { test } from 'vitest'
import { expectGoalsMet } from '../../support/presets.js'

test.for(['r1-zero', 'ppo', 'logic', 'code', 'tools', 'robot'])('%s learns as it comes', (name, context) =>
  expectGoalsMet(context, name),
)
