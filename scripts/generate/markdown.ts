/** Outside code spans, Markdown would take `<think>` for a tag and `*` for emphasis. */
export const escaped = (text: string): string =>
  text.replace(/`[^`]*`|[<*\\[]/g, (found) => (found.length > 1 ? found : `\\${found}`))

export const code = (text: string): string => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``)

const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`

export const table = (head: string[], rows: string[][]): string =>
  [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n')

export const page = (...parts: string[]): string => `${parts.join('\n\n')}\n`
