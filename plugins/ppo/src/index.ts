export { critic as default } from './critic.js'
export { klPenalty } from './kl-penalty.js'
