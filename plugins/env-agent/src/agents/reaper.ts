// The reaper's process. Its channel closes when the trainer ends, however that happens.
import { killTree, type Tree } from './processes.js'

const trees = new Map<string, Tree>()

process.on('message', ({ tree, isOver }: { tree: Tree; isOver: boolean }) =>
  isOver ? trees.delete(tree.mark) : trees.set(tree.mark, tree),
)
process.on('disconnect', () => Promise.all([...trees.values()].map(killTree)))
