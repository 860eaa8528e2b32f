export { endpoint } from './endpoint/plugin.js'
export type { Failure, Judge, Ruling, Writing } from './judge.js'
export { local } from './local.js'
export { verifier as default } from './verifier.js'
