// Runs the checks in test/gpu, for `npm run test:gpu` and for the offline kit. It installs and fetches nothing.
import { existsSync } from 'node:fs'

if (!existsSync(new URL('../core/cli/dist', import.meta.url))) {
  console.error('This command installs nothing. Run `npm run build` first, where there is a network.')
  process.exit(2)
}
const { registerHooks } = await import('../core/cli/dist/loader-hooks.js')

process.chdir(process.env.INIT_CWD ?? '.')
registerHooks()
const { main } = await import('../test/gpu/main.js')
process.exitCode = await main(process.argv.slice(2))
