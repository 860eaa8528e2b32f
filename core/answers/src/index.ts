export { BadTask } from './bad-task.js'
export { type Box, boxesIn } from './boxes.js'
export { parseJson } from './json.js'
