// Finds the code in a reply. Every pattern here works within one line, so the time is linear in the reply's length.
import type { Language } from './jobs.js'
import { languageOf } from './problem.js'

export interface Block {
  /** What follows the opening fence. */
  tag: string
  code: string
  closed: boolean
}

export interface Code {
  /** Readings of the reply, best first. */
  texts: string[]
  /** As its fence names it. */
  language: Language | undefined
}

const OPENER = /^([ \t]*)(?:[^`]{0,200}?)(`{3,}|~{3,})[ \t]*([\w+#.-]*)[^`]*$/
const STARTS_CODE = /^(?:def|class|import|from \S+ import|async|function|const|let|var|export|@\w)\b/
const PROSE = /^[A-Z*#][^=(){}[\]]{0,40} \w+ \w+|^(?:Explanation|Note|Example|Output)\b/
const IS_PROGRAM = /\b(?:input|stdin|print|stdout|console\.log)\b/

export function blocksOf(text: string): Block[] {
  const blocks: Block[] = []
  let open: { tag: string; fence: string; indent: string; lines: string[] } | undefined
  let inDocstring = false
  const finish = (closed: boolean): void => {
    const { tag, indent, lines } = open!
    // A fence in a list item is indented, and its code with it.
    const isIndented = lines.every((line) => line.startsWith(indent) || !line.trim())
    blocks.push({ tag, closed, code: lines.map((line) => line.slice(isIndented ? indent.length : 0)).join('\n') })
    open = undefined
    inDocstring = false
  }
  for (const line of text.split(/\r\n?|\n/)) {
    if (line.split('"""').length % 2 === 0) inDocstring = !inDocstring
    // An example in a docstring may have fences of its own.
    if (inDocstring && /^[ \t]/.test(line)) open?.lines.push(line)
    else if (!open) {
      const found = line.length < 400 ? OPENER.exec(line) : null
      // After other text, only a fence that names a language opens a block.
      const opens = found && (line.trimStart().startsWith(found[2]!) || languageOf(found[3]!))
      if (opens) open = { indent: found[1]!, fence: found[2]!, tag: found[3]!, lines: [] }
    } else if (line.trimEnd().endsWith(open.fence)) {
      const rest = line.slice(0, line.indexOf(open.fence))
      if (rest.trim()) open.lines.push(rest)
      finish(true)
    } else open.lines.push(line)
  }
  if (open) finish(false)
  return blocks
}

/** Whether `code` defines any of `names`: at its top level, or with `anywhere` at any depth. */
export function defines(code: string, names: readonly string[], anywhere = false): boolean {
  return code.split('\n').some((line) => {
    const text = (anywhere ? line.trimStart() : line).slice(0, 300)
    const found =
      /^(?:export (?:default )?)?(?:async )?(?:def|class|function\*?|const|let|var) +([\p{L}\d_$]+)/u.exec(text) ??
      /^(?:module\.)?(?:exports\.)?([\p{L}\d_$]+) ?=[^=]/u.exec(text)
    return !!found && names.includes(found[1]!)
  })
}

/** Unfenced code, without the sentences before and after it. */
function withoutProse(text: string): string {
  const lines = text.split('\n')
  const start = PROSE.test(lines[0]!)
    ? Math.max(
        0,
        lines.findIndex((line) => STARTS_CODE.test(line)),
      )
    : 0
  const end = lines.findIndex((line, at) => at > start && !line.startsWith('#') && PROSE.test(line))
  return lines.slice(start, end < 0 ? undefined : end).join('\n')
}

function withinTags(reply: string): string {
  const [start, end] = [reply.lastIndexOf('<answer>'), reply.lastIndexOf('</answer>')]
  const isEnclosed = start >= 0 && end > start && reply.slice(end + '</answer>'.length).trim() === ''
  return isEnclosed ? reply.slice(start + '<answer>'.length, end) : reply
}

/** `names` are what the tests call. With none, the reply is a whole program. */
export function findCode(reply: string, names: readonly string[], wanted: Language | undefined): Code {
  const text = withinTags(reply).replace(/\r\n?/g, '\n')
  const all = blocksOf(text)
  if (all.length === 0) {
    const inline = /^`+(?:(?:python|javascript|js) )?([^`]+)`+$/.exec(text.length < 2000 ? text.trim() : '')?.[1]
    return { texts: [...new Set([inline ?? text, withoutProse(text)])], language: undefined }
  }
  const fits = ({ tag, code }: Block): boolean => {
    const language = languageOf(tag)
    return !!code.trim() && (!tag || (!!language && (!wanted || (language === 'python') === (wanted === 'python'))))
  }
  const blocks = all.filter(fits)
  const lastOf = (is: (block: Block) => boolean): Block | undefined =>
    blocks.findLast((block) => block.closed && is(block)) ?? blocks.findLast(is)
  const isMain = ({ code }: Block): boolean => (names.length > 0 ? defines(code, names, true) : IS_PROGRAM.test(code))
  // A reply that continues a fence which the prompt opened has its code before the first one.
  const before = text.slice(0, Math.max(0, text.indexOf('```')))
  if (!all[0]!.tag && all.length === 1 && !all[0]!.closed && before.trim() && !isMain(all[0]!)) {
    return { texts: [before], language: undefined }
  }
  const main =
    lastOf((block) => !!block.tag && isMain(block) && (names.length > 0 || /input|stdin|read/.test(block.code))) ??
    lastOf(isMain) ??
    lastOf(({ code }) => /\breturn\b/.test(code)) ??
    lastOf(({ tag }) => !!tag) ??
    blocks.at(-1) ??
    all.at(-1)!
  // Imports and helpers may have come in blocks of their own.
  const isHelper = (block: Block): boolean => STARTS_CODE.test(block.code.trimStart()) && !isMain(block)
  const helpers = blocks.slice(0, Math.max(0, blocks.indexOf(main))).filter(isHelper)
  const texts = [[...helpers, main].map(({ code }) => code).join('\n'), main.code]
  return { texts: [...new Set(texts)], language: languageOf(main.tag) }
}

/** Python without its imports from one package, unless it uses a name that they bind. */
export function withoutUnusedImports(code: string, from: string): string {
  const path = String.raw`${from}(?:\.\w+)*`
  const imports = new RegExp(
    String.raw`^([ \t]*)(?:import ${path}(?: as (\w+))?|from ${path} import (\w[\w, ]*))(?= {0,9}(?:#|\r?$))`,
    'gm',
  )
  const rest = code.replace(imports, '$1pass')
  const words = new Set(rest.match(/\w+/g))
  const bound = [...code.matchAll(imports)].flatMap(([, , alias, names]) => (alias ?? names ?? from).match(/\w+/g)!)
  return bound.some((name) => name !== 'as' && words.has(name)) ? code : rest
}
