export { grader } from './grader.js'
export { normalize } from './normalize.js'
export { plugin as default } from './reward/plugin.js'
export type {
  GroupFunction,
  GroupInput,
  Part,
  PartFunction,
  PartInput,
  PartValue,
  RewardOptions,
  Rubric,
  Shaping,
} from './reward/types.js'
export { isolate } from './verifiers/isolate.js'
export { combine, route } from './verifiers/wrappers.js'
export { type RowVerdict, type VerifyOptions, verifyEntries, verifyRows } from './verify/rows.js'
