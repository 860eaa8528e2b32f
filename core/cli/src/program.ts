// Parses the command line and runs one command.
import {
  type Command,
  codeOf,
  ERROR_CODES,
  InputError,
  isInputError,
  KERNEL_VERSION,
  messageOf,
  translate,
} from '@rlvr/core'
import { CommanderError, Command as Parser } from 'commander'
import { ownCommands } from './commands.js'
import { type Overrides, parseSet, parseValue } from './overrides.js'
import { loadPlan } from './plan.js'
import { planner } from './planner.js'
import { builtInCommands, pluginCommands } from './plugin-commands.js'
import { say, terminalHost } from './terminal.js'
import { planTraining } from './training.js'

/** Returns the exit code: 0, 2 for a wrong config or input, and 1 for anything else. */
export async function main(argv: string[]): Promise<number> {
  let code = 0
  try {
    const program = await parserFor(argv[0] === 'help' ? argv[1] : argv[0], async (command, parser) => {
      code = await execute(command, parser)
    })
    await program.parseAsync(argv, { from: 'user' })
    return code
  } catch (error) {
    return report(error)
  }
}

/** Knows the flags of the command `word`, and of the other built-in plugins' commands only the names. */
export async function parserFor(
  word: string | undefined,
  run: (command: Command, parser: Parser) => Promise<void>,
): Promise<Parser> {
  const program = new Parser('rlvr')
    .description('Train language models by reinforcement learning with verifiable rewards.')
    .version(KERNEL_VERSION)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(`${text.trimEnd()}${translate(/unknown option '--([\w.-]+)/.exec(text)?.[1] ?? '')}\n`),
    })
  for (const [name, command] of Object.entries({ ...ownCommands, ...(await pluginCommands(word)) })) {
    declare(program, name, command).action((...all: unknown[]) => run(command, all.at(-1) as Parser))
  }
  for (const [name, { description }] of Object.entries(builtInCommands)) subcommand(program, name, description)
  return program
}

const subcommand = (parent: Parser, name: string, description: string): Parser =>
  parent.commands.find((child) => child.name() === name) ?? parent.command(name).description(description)

function declare(program: Parser, name: string, { description, usage, flags = {}, runFlags, recipe }: Command): Parser {
  const parser = name.split(' ').reduce((parent, word) => subcommand(parent, word, ''), program)
  parser.description(description)
  if (usage) parser.arguments(usage)
  if (runFlags) {
    parser
      .option('--model <name|dir>', 'a Hugging Face model or a local folder')
      .option('--data <file>', 'the tasks')
      .option('--engine <name>', 'onnx or torch')
      .option('--steps <n>', 'training steps', parseValue)
      .option('--seed <n>', 'the seed of all randomness', parseValue)
  }
  if (recipe) {
    parser
      .option('--test <file>', 'the test tasks, instead of a share of the data')
      .option('--verifier <name|file>', 'number, expression, label, choice, text, json, code, logic, sql, or your own')
      .option('--epochs <n>', 'passes over the training tasks, instead of --steps', parseValue)
      .option('--minutes <n>', 'the time limit of the whole run', parseValue)
  }
  for (const [flag, help] of Object.entries(flags)) parser.option(flag, help)
  return parser
    .option('--set <id.option=value>', 'override any option (repeatable)', (one, all: string[] = []) => [...all, one])
    .option('--json', 'write JSON lines to stdout')
}

async function execute(command: Command, parser: Parser): Promise<number> {
  const { json = false, set = [], ...flags } = parser.opts()
  const { model, data, engine, steps, seed, test, verifier, epochs, minutes, out, resume, from, ui, port } = flags
  const trains = command === ownCommands.train
  const overrides: Overrides = {
    ...(command.runFlags && { model, data, engine, steps, seed }),
    ...(command.recipe && { test, verifier, epochs, minutes }),
    ...(trains && { out, resume, ui, port: port && parseValue(port) }),
    set,
  }
  const host = terminalHost(json)
  const plan = planner(overrides, (given) => {
    const request = { ...given, ...(command === ownCommands.config && { incomplete: true }) }
    return command.recipe ? planTraining({ ...request, ...(trains && { from }) }, host, trains) : loadPlan(request)
  })
  const args = parser.processedArgs.flat()
  try {
    return (await command.run({ args, flags: { ...flags, json }, host, overrides: set.map(parseSet), plan })) ?? 0
  } catch (error) {
    if (host.signal.aborted && !(error instanceof InputError)) return 1
    throw error
  }
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
  say(`Error: ${messageOf(error)}`)
  if (isInputError(error)) return 2
  // A failure with one of our codes is no bug, so a stack would only bury its message.
  if (Object.hasOwn(ERROR_CODES, codeOf(error) ?? '')) return 1
  const origin = error instanceof Error && error.cause instanceof Error ? error.cause : error
  if (origin instanceof Error) say(origin.stack?.slice(origin.stack.search(/^\s+at /m)) ?? '')
  return 1
}
