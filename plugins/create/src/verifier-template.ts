// The files of a new verifier package.
import { KERNEL_VERSION } from '@rlvr/core'
import { compilerOptions, compilers, json, jsonLines, type Template } from './template.js'

const manifest = (name: string, vendored: Record<string, string>): object => ({
  name,
  version: '0.1.0',
  description: 'A verifier for rlvr',
  keywords: ['rlvr', 'rlvr-plugin'],
  type: 'module',
  engines: { node: '>=20.6' },
  main: './dist/index.js',
  types: './dist/index.d.ts',
  exports: { '.': './dist/index.js' },
  files: ['dist', '!dist/*.test.*'],
  scripts: { build: 'tsc', prepare: 'tsc', test: 'tsc && node --test dist/index.test.js' },
  peerDependencies: { '@rlvr/core': `^${KERNEL_VERSION}` },
  // The rlvr command supplies its own kernel, so npm must not look for one.
  peerDependenciesMeta: { '@rlvr/core': { optional: true } },
  devDependencies: { ...vendored, ...compilers },
})

const tsconfig = {
  compilerOptions: { ...compilerOptions, declaration: true, rootDir: 'src', outDir: 'dist' },
  include: ['src'],
}

const source = (name: string): string => `import { accepted, defineVerifier, rejected, unscorable } from '@rlvr/core'

const normalize = (text: string): string => text.trim().toLowerCase().replace(/\\s+/g, ' ')

export default defineVerifier({
  name: '${name}',
  // What lenient grading extracts from a completion with no marked answer: its last number ('math') or its words ('text').
  answerKind: 'text',
  verify({ answer, task }) {
    // A bad row is unscorable. Any failure that the completion causes is rejected.
    if (!task.reference?.trim()) return unscorable('no-reference')
    return normalize(answer) === normalize(task.reference) ? accepted() : rejected('mismatch')
  },
})
`

const tests = `import { testVerifier } from '@rlvr/core/testing'
import verifier from './index.js'

testVerifier(verifier, {
  accepted: [
    { answer: 'Paris', reference: 'Paris' },
    { answer: ' new  york', reference: 'New York' },
  ],
  rejected: [
    { answer: 'Rome', reference: 'Paris', reason: 'mismatch' },
    { answer: 'Paris or Rome', reference: 'Paris' },
  ],
  unscorable: [{ answer: 'Paris', reference: '', reason: 'no-reference' }],
  // Empty, huge and malformed answers must be rejected too.
  junk: true,
})
`

const examples = ['The answer is Paris.', '\\boxed{Rome}'].map((response) => ({
  prompt: 'What is the capital of France?',
  reference: 'Paris',
  response,
}))

const readme = (name: string): string => `# ${name}

A verifier for rlvr. The check is in \`src/index.ts\`, and its cases are in \`src/index.test.ts\`.

\`\`\`sh
npm install
npm test                        # builds, then runs the cases
rlvr verify . examples.jsonl    # runs the last build on whole completions
\`\`\`

To train with it, replace a preset's verifier with it, in \`rlvr.config.yaml\`:

\`\`\`yaml
plugins:
  - r1-zero
  - { use: '${name}', id: verifier }
\`\`\`

That name works once the package is installed in the project (\`npm pack\` here, then \`npm install\` the archive there).
Until then, give \`use\` the path of this folder, starting with \`./\`.

\`vendor/\` holds the kernel and its libraries, which the build and the tests use. Commit it. It is not part of the packed package.
`

export const verifierFiles: Template = (name, vendored) => ({
  'package.json': json(manifest(name, vendored)),
  'tsconfig.json': json(tsconfig),
  '.gitignore': '/node_modules\n/dist\n/*.tgz\n',
  'README.md': readme(name),
  'examples.jsonl': jsonLines(examples),
  'src/index.ts': source(name),
  'src/index.test.ts': tests,
})
