// Finds fenced blocks, in one pass. Models also open a fence in the middle of a line, and close it on the line of the code.

export interface Fenced {
  content: string
  isClosed: boolean
}

/** A language tag is alone on the rest of the fence's line, or is a well-known one before code on the same line. */
const TAG = /^(?:[^\S\n]?[\w+#.-]{0,30}[^\S\n]*\n|(?:json|sql|sqlite) )/i

export function findBlocks(text: string): Fenced[] {
  const blocks: Fenced[] = []
  let open: RegExpExecArray | undefined
  const close = (from: RegExpExecArray, end?: number): Fenced => ({
    content: text.slice(from.index + from[0].length, end).replace(TAG, ''),
    isClosed: end !== undefined,
  })
  for (const fence of text.matchAll(/`{3,}|(?<=^ {0,3})~{3,}/gm)) {
    if (!open) open = fence
    else if (fence[0].startsWith(open[0])) {
      blocks.push(close(open, fence.index))
      open = undefined
    }
  }
  return open ? [...blocks, close(open)] : blocks
}
