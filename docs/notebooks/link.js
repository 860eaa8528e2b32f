// Lets the notebooks import `rlvr` and `rlvr/NAME` from this clone. tslab does not read `exports`, so each is a plain file.
import { mkdirSync, writeFileSync } from 'node:fs'
import { entryPoints, reExport } from '../../scripts/umbrella.js'

const folder = new URL('node_modules/rlvr/', import.meta.url)
mkdirSync(folder, { recursive: true })
writeFileSync(new URL('package.json', folder), '{ "name": "rlvr", "type": "module", "main": "index.js" }\n')
for (const { file, specifier } of entryPoints()) {
  for (const ending of ['js', 'd.ts']) writeFileSync(new URL(`${file}.${ending}`, folder), reExport(file, specifier))
}
