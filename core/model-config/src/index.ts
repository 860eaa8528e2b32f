export { completed } from './completed.js'
export { ropeIn, slowdownOf } from './rope.js'
export { byLayer, type ModelConfig, numberIn } from './settings.js'
