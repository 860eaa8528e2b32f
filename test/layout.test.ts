// The rules that keep packages apart.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { filesBelow, packageFolders, readManifest, root } from '../scripts/workspace.js'

function importsOf(folder: string) {
  const source = join(root, folder, 'src')
  return filesBelow(source).flatMap((file) => {
    // Template literals hold code that is written out, not imported.
    const text = readFileSync(join(source, file), 'utf8').replace(/= `[^`]*`/g, '')
    const found = text.matchAll(/^(?:import|export|\})[^'\n]*from '([^']+)'$|\bimport\('([^']+)'\)/gm)
    return [...found].map(([, plain, lazy]) => ({ from: dirname(join(source, file)), name: plain ?? lazy }))
  })
}

test.for(packageFolders())('%s imports only its own files and what it declares', (folder) => {
  const { dependencies, peerDependencies } = readManifest(join(root, folder))
  const declared = Object.keys({ ...dependencies, ...peerDependencies })
  const stray = importsOf(folder).filter(({ from, name }) =>
    name.startsWith('.')
      ? !resolve(from, name).startsWith(join(root, folder, 'src'))
      : !name.startsWith('node:') && !declared.some((one) => `${name}/`.startsWith(`${one}/`)),
  )
  expect(stray).toEqual([])
  expect(existsSync(join(root, folder, 'README.md'))).toBe(true)
})

test.for(packageFolders().filter((folder) => !folder.startsWith('presets')))('%s depends on no plugin', (folder) => {
  const { dependencies, peerDependencies } = readManifest(join(root, folder))
  const names = Object.keys({ ...dependencies, ...peerDependencies })
  expect(names.filter((name) => /^@rlvr\/(plugin-|preset-|cli$)/.test(name))).toEqual([])
})

test('the lockfile names no registry', () => {
  expect(readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8')).not.toMatch(/tarball:|registry\./)
})
