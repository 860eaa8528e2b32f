export { environment as default } from './environment.js'
export { tasks } from './tasks.js'
export { verifier } from './verifier.js'
