// docs/commands.md, from the parser that the command itself uses.
import { builtInCommands } from '../../core/cli/src/plugin-commands.js'
import { parserFor } from '../../core/cli/src/program.js'
import { code, escaped, page, table } from './markdown.js'

type Parser = Awaited<ReturnType<typeof parserFor>>

const INTRODUCTION = `# Commands

\`npm run generate\` writes this page from the commands' own help. The exit code is 0 on success, 2 for a wrong config or input, and 1 for anything else, including Ctrl-C.`

/** A flag that so many commands have, with the same help, is described once. */
const COMMON = 4

const leavesOf = (parser: Parser): Parser[] =>
  parser.commands.length > 0 ? parser.commands.flatMap(leavesOf) : [parser]
const pathOf = (parser: Parser): string => (parser.parent ? `${pathOf(parser.parent)} ${parser.name()}` : parser.name())
const rowsOf = ({ options }: Parser): string[][] =>
  options.map(({ flags, description }) => [code(flags), escaped(description)])

export async function commandReference(): Promise<string> {
  const commands: Parser[] = []
  for (const word of ['train', 'config', ...Object.keys(builtInCommands)]) {
    const program = await parserFor(word, async () => {})
    commands.push(...leavesOf(program.commands.find((command) => command.name() === word)!))
  }
  const all = commands.flatMap(rowsOf)
  const usesOf = (row: string[]): number => all.filter((other) => String(other) === String(row)).length
  const common = [...new Map(all.filter((row) => usesOf(row) >= COMMON).map((row) => [String(row), row])).values()]

  const sections = commands.flatMap((command) => {
    const own = rowsOf(command).filter((row) => usesOf(row) < COMMON)
    const shared = rowsOf(command).filter((row) => usesOf(row) >= COMMON && usesOf(row) < commands.length)
    const also = shared.map(([flag]) => code(/--[\w-]+/.exec(flag!)![0])).join(', ')
    const usage = `${pathOf(command)} ${command.usage().replace('[options]', '').trim()}`.trim()
    return [
      `## ${pathOf(command)}`,
      `${code(usage)}: ${escaped(command.description())}.${also && ` It also takes ${also}.`}`,
      ...(own.length > 0 ? [table(['Flag', 'Meaning'], own)] : []),
    ]
  })
  const note = 'Every command takes `--set` and `--json`. Each section names the other shared flags that it takes.'
  return page(INTRODUCTION, note, table(['Shared flag', 'Meaning'], common), ...sections)
}
