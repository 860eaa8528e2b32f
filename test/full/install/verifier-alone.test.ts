// It needs the npm registry.
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { filesBelow } from '../../../scripts/workspace.js'
import { scratch } from '../../support/scratch.js'
import { pack, projectWith, run } from '../../support/shell.js'

test('the math verifier alone brings no ONNX, Z3 or Python, and works as a plain import', () => {
  const { project } = projectWith(...pack(scratch(), 'verifier-math'))
  const ours = ['answers', 'contracts', 'core', 'faults', 'http', 'hub', 'plugin-verifier-math', 'run']
  expect(readdirSync(join(project, 'node_modules/@rlvr'))).toEqual(ours)
  const heavy = /onnx|z3-|\.(py|node|wasm|so)$/i
  expect(filesBelow(join(project, 'node_modules')).filter((file) => heavy.test(file))).toEqual([])
  expect(existsSync(join(project, 'node_modules/vitest'))).toBe(false)

  writeFileSync(
    join(project, 'main.js'),
    `import { verifyMath } from '@rlvr/plugin-verifier-math'
    console.log(verifyMath('(x+1)^2', 'x^2+2x+1').verdict, verifyMath('0.4', '1/2').verdict)`,
  )
  expect(run(project, 'node', 'main.js')).toBe('accepted rejected\n')
})
