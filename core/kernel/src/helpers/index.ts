// What several plugins share. The kernel itself calls none of it.

export type { DialogueOptions } from '@rlvr/contracts'
export { expandHome, type HubSettings, readHubSettings } from '@rlvr/hub'
export { findWeights, readRunFile, weightsIn } from '@rlvr/run'
export { centred, rewardsByToken, variance, whiten } from './advantages.js'
export { amend, limitsOf } from './attempts.js'
export { createDialogue, type Dialogue } from './dialogue.js'
export { provideGenerated, type Split, splitOf } from './generated.js'
export { isObject } from './json.js'
export { messagesOf, paragraphs, questionOf, rewordQuestion, withSystem } from './messages.js'
export { defineProblems, type Problem, type ProblemGenerator, type ProblemSettings, type Problems } from './problems.js'
export { type Routes, routedIds, routeOf, routesSchema } from './routes.js'
export { aroundTemplate, ownTemplate } from './templates.js'
