// The reaper's process. Its input ends when the trainer does, however that happens.
import { createInterface } from 'node:readline'
import { killTree, type Tree } from './processes.js'

const trees = new Map<string, Tree>()

for await (const line of createInterface(process.stdin)) {
  const { tree, isOver }: { tree: Tree; isOver: boolean } = JSON.parse(line)
  if (isOver) trees.delete(tree.mark)
  else trees.set(tree.mark, tree)
}
await Promise.all([...trees.values()].map(killTree))
