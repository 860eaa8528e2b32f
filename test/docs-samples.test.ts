// The manual's samples. test/full/manual/docs.test.ts runs the commands that this only checks.
import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { checkTrainable, loadPlan } from '@rlvr/cli'
import { expect, test } from 'vitest'
import { entryPoints } from '../scripts/umbrella.js'
import { root } from '../scripts/workspace.js'
import { FIRST_PAGES, follow, ownFile } from './docs/follow.js'
import { cellsOf, notebooks, pages, read, samplesOf, spansOf } from './docs/markdown.js'
import { write } from './docs/project.js'
import { checkFlags } from './docs/shell.js'
import { scratch } from './support/scratch.js'
import { AGENTS_PAGE } from './support/shop.js'

// test/full/onnx runs the web page, and docs/agents.md the shop.
const examples = readdirSync(join(root, 'docs/examples')).flatMap((file) =>
  ['browser', 'shop'].includes(file) ? [] : join('docs/examples', file),
)

test('the TypeScript of the pages, the examples and the notebooks passes the type checker', () => {
  const folder = scratch()
  for (const page of pages) {
    for (const sample of samplesOf(page).filter(({ language }) => language === 'ts')) {
      for (const name of [ownFile(sample), sample.file ?? []].flat()) write(join(folder, page, name), sample.code)
    }
  }
  for (const file of [...examples, 'docs/notebooks/show.ts']) write(join(folder, file), read(file))
  cpSync(join(root, 'docs/examples/shop'), join(folder, AGENTS_PAGE, 'shop'), { recursive: true })
  for (const file of notebooks) write(join(folder, `${file}.ts`), cellsOf(file, 'code').replace('./show', './show.js'))
  // Only the notebooks' own set-up and the slow tests install these.
  const absent = ['tslab', 'linkedom', '@observablehq/plot', '@huggingface/transformers'].map(
    (name) => `declare module '${name}'\n`,
  )
  write(join(folder, 'absent.d.ts'), absent.join(''))

  // Only `rlvr` and `rlvr/NAME` resolve, so samples keep to one import path.
  const paths = Object.fromEntries(
    entryPoints().map(({ file, code }) => [
      file === 'index' ? 'rlvr' : `rlvr/${file}`,
      [join(root, 'node_modules', code.replace(/\.js$/, '.d.ts'))],
    ]),
  )
  const typeRoots = [join(root, 'node_modules/@types')]
  const compilerOptions = { paths, typeRoots, rootDir: '.', noEmit: true, incremental: false, declaration: false }
  const config = { extends: join(root, 'tsconfig.json'), compilerOptions, include: ['.'], exclude: ['node_modules'] }
  write(join(folder, 'tsconfig.json'), JSON.stringify(config))
  write(join(folder, 'package.json'), '{ "type": "module" }')
  symlinkSync(join(root, 'test/node_modules'), join(folder, 'node_modules'))

  const tsc = join(root, 'node_modules/typescript/bin/tsc')
  const { stdout, status } = spawnSync(process.execPath, [tsc, '-p', '.'], { cwd: folder, encoding: 'utf8' })
  expect([stdout, status]).toEqual(['', 0])
})

test.for(pages)('the samples of %s work', (page) => follow(page, { commands: FIRST_PAGES.includes(page) }))

test.for(examples)('%s works', async (file) => {
  if (/\.config\.\w+$/.test(file)) return checkTrainable(await loadPlan({ config: file, cwd: root }))
  const commands = [
    ...read(file)
      .replaceAll('\\\n', ' ')
      .matchAll(/^[^#\n]*\brlvr (.*)/gm),
  ]
  expect(commands, `No test covers ${basename(file)}`).not.toEqual([])
  for (const [, args] of commands) await checkFlags(args!.split(/\s+/))
})

test('the commands in the prose exist, with their flags', async () => {
  const texts = [...pages.map(read), ...notebooks.map((file) => cellsOf(file, 'markdown'))]
  const commands = texts.flatMap(spansOf).filter((span) => span.startsWith('rlvr '))
  for (const command of new Set(commands)) await checkFlags(command.split(' ').slice(1))
})

const fenced = (info: string, code: string) => `\`\`\`${info}\n${code}\n\`\`\`\n`

test.for([
  [fenced('js', 'train()'), 'no test covers'],
  [fenced('', 'rlvr train'), 'no test covers'],
  [fenced('sh no-run', 'rlvr train'), 'no test covers'],
  [fenced('text', 'rlvr train'), 'is for output'],
  ['Run:\n\n    rlvr train\n', 'indented code'],
  [fenced('sh', 'frobnicate now'), 'command not found'],
  [fenced('sh no-run="needs a GPU"', 'rlvr trian quickstart'), 'no command "trian"'],
  [fenced('sh no-run="needs a GPU"', 'rlvr train quickstart --step 3'), 'no flag --step'],
  [fenced('sh', 'rlvr train quickstart --set loss.beta=1'), 'beta'],
  [fenced('sh', 'npm run -s bench -- nothing'), 'nothing'],
  [fenced('yaml', 'plugins: [r1-zero, { id: loss, remove: true }]'), 'needs "loss"'],
  [fenced('ts', "throw new Error('it ran')"), 'it ran'],
] as const)('a faulty sample fails: %j', async ([markdown, message]) => {
  const followIt = async () => follow('page.md', { commands: false }, samplesOf('page.md', markdown))
  await expect(followIt()).rejects.toThrow(message)
})
