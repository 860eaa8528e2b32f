export { critic as default } from './critic.js'
export { gae, valueLoss } from './gae.js'
export { klPenalty } from './kl-penalty.js'
