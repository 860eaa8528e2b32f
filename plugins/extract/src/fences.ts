// Finds fenced blocks, in one pass. Models also open a fence in the middle of a line, and close it on the line of the code.

/** A language tag is alone on the rest of the fence's line, or is a well-known one before code on the same line. */
const TAG = /^(?:[^\S\n]?[\w+#.-]{0,30}[^\S\n]*\n|(?:json|sql|sqlite) )/i

/** What the closed blocks hold, and what follows a last fence that is never closed. */
export function findBlocks(text: string): { closed: string[]; unclosed: string } {
  const closed: string[] = []
  let open: RegExpExecArray | undefined
  const contentTo = (end?: number): string =>
    open ? text.slice(open.index + open[0].length, end).replace(TAG, '') : ''
  for (const fence of text.matchAll(/`{3,}|(?<=^ {0,3})~{3,}/gm)) {
    if (!open) open = fence
    else if (fence[0].startsWith(open[0])) {
      closed.push(contentTo(fence.index))
      open = undefined
    }
  }
  return { closed, unclosed: contentTo() }
}
