// The files of a new project.
import { compilerOptions, compilers, json, jsonLines, type Template } from './template.js'

/** What its config and scripts use, beside the plugins that the preset brings. */
export const PROJECT_NEEDS = ['@rlvr/cli', '@rlvr/preset-quickstart', '@rlvr/plugin-data', '@rlvr/plugin-check']

const manifest = (name: string, dependencies: Record<string, string>): object => ({
  name,
  private: true,
  type: 'module',
  engines: { node: '>=20.6' },
  scripts: { typecheck: 'tsc', check: 'rlvr check', train: 'rlvr train' },
  dependencies,
  devDependencies: compilers,
})

const config = `import { configure, defineConfig, use } from 'rlvr'
import data from 'rlvr/plugin-data'

export default defineConfig({
  steps: 30,
  plugins: [
    // This preset suits short arithmetic on a laptop. For longer reasoning, start from 'r1-zero'.
    'quickstart',
    // \`use\` replaces the preset's entry with that id, and \`configure\` changes its options. \`npx rlvr config\` lists them.
    use(data, { id: 'data', options: { path: 'tasks.jsonl' } }),
    configure('model', { name: 'HuggingFaceTB/SmolLM2-135M-Instruct' }),
    configure('optimizer', { learningRate: 3e-4 }),
  ],
})
`

function tasks(): object[] {
  const numbers = Array.from({ length: 11 }, (_, at) => at + 2)
  const rows = numbers.flatMap((a) =>
    numbers.flatMap((b) => [
      [`Ada has ${a + b} stamps and gives away ${b}. How many stamps are left?`, a],
      [`There are ${a} boxes with ${b} pens in each. How many pens are there?`, a * b],
      [`${a * b} nuts are shared equally among ${b} children. How many nuts does each get?`, a],
    ]),
  )
  return rows.map(([prompt, answer]) => ({ prompt, reference: String(answer) }))
}

const readme = (name: string): string => `# ${name}

Trains a language model with rlvr. \`rlvr.config.ts\` is the config, and \`tasks.jsonl\` holds example tasks to replace with yours.

\`\`\`sh
npm install
npm run typecheck    # the config's options
npm run check        # what would go wrong, before training
npm run train        # writes a run, with a PEFT adapter, under runs/
\`\`\`

\`vendor/\` holds the rlvr packages, which are on no registry. Commit it.
`

const npmrc = `# No dependency needs its install script, and that of onnxruntime-node would download CUDA libraries.
ignore-scripts=true
`

export const projectFiles: Template = (name, vendored) => ({
  'package.json': json(manifest(name, vendored)),
  'tsconfig.json': json({ compilerOptions: { ...compilerOptions, noEmit: true }, include: ['*.ts'] }),
  '.npmrc': npmrc,
  '.gitignore': '/node_modules\n/runs\n',
  'README.md': readme(name),
  'rlvr.config.ts': config,
  'tasks.jsonl': jsonLines(tasks()),
})
