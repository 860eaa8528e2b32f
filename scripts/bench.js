// Runs `test/bench/NAME.js`, whose default export sets up the peer, runs both sides and returns the figures.
import { readdirSync } from 'node:fs'
import { parseArgs } from 'node:util'

/** @typedef {{ ours: number, peer: number, ratio: number } & Record<string, unknown>} BenchResult */

const folder = new URL('../test/bench/', import.meta.url)
const names = readdirSync(folder).flatMap((file) => (file.endsWith('.js') ? [file.slice(0, -3)] : []))
const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true })
const [name = ''] = positionals
if (!names.includes(name)) {
  console.error(`Name a benchmark: npm run -s bench -- ${names.join('|')} [--json]`)
  process.exit(2)
}
/** @type {BenchResult} */
const result = await (await import(new URL(`${name}.js`, folder).href)).default()
console.log(JSON.stringify(result, null, values.json ? undefined : 2))
