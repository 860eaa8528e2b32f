// Runs a benchmark from test/bench. Those in TypeScript load through the hooks that load a user's config.
import { registerHooks } from '../core/cli/dist/loader-hooks.js'

process.chdir(process.env.INIT_CWD ?? '.')
registerHooks()
const { main } = await import('../test/bench/harness/main.js')
await main(process.argv.slice(2))
