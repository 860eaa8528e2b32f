// The tutorial, word for word, in an empty folder. It gives the install times of docs/results.md.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { samplesOf } from '../../docs/markdown.js'
import { needModel } from '../../support/needs.js'
import { scratch } from '../../support/scratch.js'
import { gitAddress, pack, run } from '../../support/shell.js'

const FROM_GIT = /^npm install .*git\+file:\/\/\/path\/to\/rlvr$/m

function tarballs(): string {
  const packs = scratch()
  pack(packs)
  return `npm install --ignore-scripts ${packs}/*.tgz`
}

test.for([
  ['git', (line: string) => line.replace('git+file:///path/to/rlvr', gitAddress())],
  ['tarballs', tarballs],
] as const)('from %s, the tutorial ends with a correct answer in an app', ([from, install], context) => {
  needModel(context)
  const cwd = scratch()
  const samples = samplesOf('docs/tutorial.md').filter(({ language }) => language !== 'text')
  expect(samples[0]!.code).toMatch(FROM_GIT)
  const commands = samples.map(({ language, code }) => {
    if (language === 'sh') return code.replace(FROM_GIT, install)
    writeFileSync(join(cwd, 'order.mjs'), code)
    return 'node order.mjs'
  })

  const start = performance.now()
  const steps = commands.map((command) => {
    const output = run(cwd, 'bash', '-ec', `exec 2>&1\n${command}`)
    return { output, seconds: Math.round((performance.now() - start) / 1000) }
  })
  console.log(steps.map(({ output, seconds }) => `${output}[${from}: ${seconds} s]`).join('\n'))
  const [chat, app] = steps.slice(-2).map(({ output }) => output)
  expect(chat).toContain('trained: {"drink":"latte","size":"L","count":2,"takeaway":true}')
  expect(app).toContain("{ drink: 'tea', size: 'S', count: 3, takeaway: false }")
})
