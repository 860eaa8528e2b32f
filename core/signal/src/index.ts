export { formatFlags, providersOf, recipeCommand } from './fixes.js'
export { guardSignal } from './guard.js'
export { parseObject, passes, takesNumbers, type Verifying } from './references.js'
export { compare, hasVariance, isStalled, isTiedSample, STALL_STEPS, stepsToStall } from './stall.js'
