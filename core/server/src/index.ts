export type * from './backend.js'
export { onlyKey } from './guards.js'
export { LIMITS, type Limits } from './limits.js'
export { type ApiServer, type ServerOptions, startServer } from './server.js'
