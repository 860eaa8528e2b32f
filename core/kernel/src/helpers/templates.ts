// An export wraps its model's chat template in the prompt of training. rlvr writes prompts itself, so it unwraps it.
const [START, END] = ["{# rlvr: the model's own template #}", '{# rlvr: its end #}']

/** Jinja drops a line break at a template's end and after a comment, and the marks keep that so. */
export const aroundTemplate = (before: string, own: string, after: string): string =>
  `${before}${START}\n${own.replace(/\r?\n$/, '')}${END}${after}`

/** Empty if the model had no template. */
export function ownTemplate(source: string): string {
  const [start, end] = [source.indexOf(START), source.lastIndexOf(END)]
  return start < 0 || end < start ? source : source.slice(start + START.length, end).replace(/^\r?\n/, '')
}
