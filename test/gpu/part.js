// The process of one part. The parts are TypeScript, and load through the hooks that load a user's config.
import { registerHooks } from '../../core/cli/dist/loader-hooks.js'

registerHooks()
const { job } = await import('./check.js')
await import(`./parts/${job.module}.js`)
