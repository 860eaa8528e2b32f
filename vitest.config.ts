import { readdirSync } from 'node:fs'
import { defineConfig } from 'vitest/config'

const shared = {
  // Tests import siblings as built, so that one process holds one kernel.
  server: { deps: { external: [/\/dist\//] } },
  setupFiles: ['test/support/setup.ts'],
  exclude: ['**/node_modules/**', '**/dist/**', '.cache/**'],
}

// Each folder of test/full is a part of `npm run test:full`. Every other test is in the part `quick`.
const parts = readdirSync(new URL('test/full', import.meta.url), { withFileTypes: true }).filter((entry) =>
  entry.isDirectory(),
)

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'quick',
          include: ['{core,plugins,presets}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
          exclude: [...shared.exclude, 'test/full/*/**'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      ...parts.map(({ name }) => ({
        test: {
          ...shared,
          name,
          include: [`test/full/${name}/**/*.test.ts`],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 3_600_000,
          hookTimeout: 3_600_000,
        },
      })),
    ],
  },
})
