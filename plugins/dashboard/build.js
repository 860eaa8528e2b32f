// Bundles `page/` with its libraries and fonts into `assets/`, which the server puts inside one HTML page.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const here = fileURLToPath(new URL('.', import.meta.url))
const BUNDLED = [
  'preact',
  '@preact/signals',
  '@tanstack/preact-query',
  'uplot',
  'katex',
  '@fontsource-variable/inter',
  '@fontsource-variable/jetbrains-mono',
]

/** Their licences ask to go with every copy, and a report is one. */
const notices = BUNDLED.map((name) => `${name}\n\n${readFileSync(`${here}node_modules/${name}/LICENSE`, 'utf8')}`)

/** @type {import('esbuild').Plugin} KaTeX lists each font in three formats, and every browser reads the first. */
const woff2Only = {
  name: 'woff2-only',
  setup(bundle) {
    bundle.onLoad({ filter: /katex\.min\.css$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/,url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ''),
      loader: 'css',
    }))
  },
}

await build({
  absWorkingDir: here,
  entryPoints: { page: 'page/main.tsx' },
  outdir: 'assets',
  bundle: true,
  minify: true,
  target: ['chrome111', 'firefox121', 'safari16.4'],
  loader: { '.woff2': 'dataurl' },
  legalComments: 'none',
  // A browser drops carriage returns, and the script would then not match its hash.
  footer: { js: `/*\n${notices.join('\n\n').replaceAll('*/', '* /').replaceAll('\r', '')}*/` },
  plugins: [woff2Only],
  logLevel: 'warning',
})
