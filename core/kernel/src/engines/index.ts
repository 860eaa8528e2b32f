// `@rlvr/core/engines`: the bookkeeping that every engine needs. The kernel itself uses none of it.
export * from './adapters.js'
export * from './cores.js'
export * from './lora-state.js'
export * from './replies.js'
export * from './sequences.js'
export * from './state.js'
export * from './streams.js'
