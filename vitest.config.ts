import { defineConfig } from 'vitest/config'

const shared = {
  // Tests import siblings as built, so that one process holds one kernel.
  server: { deps: { external: [/\/dist\//] } },
  setupFiles: ['test/support/setup.ts'],
  exclude: ['**/node_modules/**', '**/dist/**', '.cache/**'],
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'quick',
          include: ['{core,plugins,presets}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
          exclude: [...shared.exclude, 'test/full/**'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'full',
          include: ['test/full/**/*.test.ts'],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 3_600_000,
          hookTimeout: 3_600_000,
        },
      },
    ],
  },
})
