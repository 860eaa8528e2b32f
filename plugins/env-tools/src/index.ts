export { calculator } from './calculator.js'
export { javascript, python, typescript } from './code.js'
export { environment as default } from './environment.js'
export { defineTool, type Tool, type ToolContext, ToolFault } from './tool.js'
