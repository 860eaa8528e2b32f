export { changesBetween } from './changes.js'
export { configOf } from './record.js'
export { asStored, folderOf, storedConfig, undoEdits } from './restore.js'
