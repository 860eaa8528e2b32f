export { endpoint } from './endpoint/plugin.js'
export type { Judge } from './judge.js'
export { local } from './local.js'
export { verifier as default } from './verifier.js'
