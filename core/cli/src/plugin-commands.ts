// Finds the commands of plugins: the built-in ones, those that the project has installed, and those in its config.
import { join } from 'node:path'
import { type Command, InputError, messageOf, type Plugin } from '@rlvr/core'
import { foldersUp, outsideRuns } from '@rlvr/stored-config'
import { ownCommands } from './commands.js'
import { findConfig } from './config-file.js'
import { importPackage } from './modules.js'
import { loadPlan } from './plan.js'
import { manifestIn } from './project.js'
import { say } from './terminal.js'

/** An index by first word, so that a start loads one built-in plugin at most. */
export const builtInCommands: Record<string, { from: string; description: string }> = {
  init: { from: '@rlvr/plugin-recipe', description: 'Write the recipe for a file of tasks as rlvr.config.ts' },
  check: { from: '@rlvr/plugin-check', description: 'Find what would go wrong, before training' },
  verify: { from: '@rlvr/plugin-reward', description: 'Run a verifier on a file of completions' },
  data: { from: '@rlvr/plugin-data', description: 'Show, measure or split a dataset' },
  generate: { from: '@rlvr/plugin-generate', description: 'Have a model generate tasks that a verifier can check' },
  eval: { from: '@rlvr/plugin-eval', description: 'Evaluate a model, an adapter or a run, or compare two' },
  audit: { from: '@rlvr/plugin-audit', description: 'Find reward hacking, collapse and stalls in a run' },
  chat: { from: '@rlvr/plugin-chat', description: 'Talk to a trained model' },
  export: { from: '@rlvr/plugin-export', description: 'Write a trained model as PEFT, merged, GGUF or ONNX' },
  serve: { from: '@rlvr/plugin-serve', description: "Serve a trained model through OpenAI's API" },
  ui: { from: '@rlvr/plugin-dashboard', description: 'Show a run, or a folder of runs, in the browser' },
  report: { from: '@rlvr/plugin-dashboard', description: 'Write a run as one HTML file' },
  torchrun: { from: '@rlvr/plugin-engine-torch', description: "Start this machine's ranks for a multi-node run" },
  create: { from: '@rlvr/plugin-create', description: 'Start a project or a verifier package' },
  worker: { from: '@rlvr/plugin-queue', description: "Run a config's queued verifiers for trainers on other machines" },
}

const pluginsIn = (exports: Record<string, unknown>): Plugin[] =>
  [...new Set(Object.values(exports))].filter((one): one is Plugin => !!(one as Plugin | undefined)?.commands)

const commandsOf = (plugins: Plugin[]): Record<string, Command> =>
  Object.assign({}, ...plugins.map(({ commands }) => commands))

const isTaken = (word: string): boolean => Object.hasOwn(ownCommands, word) || Object.hasOwn(builtInCommands, word)
const firstWord = (name: string): string => name.split(' ')[0]!

/** The commands to offer on a line that starts with `word`. Where no plugin has that word, all of them, for the help. */
export async function pluginCommands(word = '--help'): Promise<Record<string, Command>> {
  const cwd = process.cwd()
  if (Object.hasOwn(ownCommands, word) || ['--version', '-V'].includes(word)) return {}
  if (Object.hasOwn(builtInCommands, word))
    return commandsOf(pluginsIn(await importPackage(builtInCommands[word]!.from, cwd)))
  const hasWord = ({ commands = {} }: Plugin): boolean => Object.keys(commands).map(firstWord).includes(word)
  const plugins = await installedPlugins(outsideRuns(cwd))
  const owners = plugins.filter(hasWord)
  if (owners.length !== 1 && !word.startsWith('-') && findConfig(cwd)) {
    const listed = (await loadPlan()).stages.flatMap(({ instances }) => instances.map(({ plugin }) => plugin))
    if (listed.some(hasWord)) return commandsOf(listed.filter(hasWord))
  }
  if (owners.length > 1) {
    const names = owners.map(({ name }) => name).join(' and ')
    throw new InputError(`${names} each have the command "${word}". List the one to use in rlvr.config.ts.`)
  }
  return Object.fromEntries(Object.entries(commandsOf(plugins)).filter(([name]) => !isTaken(firstWord(name))))
}

const MARKS = /^(rlvr|@rlvr\/core)$|(^|\/)rlvr-plugin/

/** From the project's dependencies that are written for rlvr. No other package's code is run. */
async function installedPlugins(cwd: string): Promise<Plugin[]> {
  const { dependencies, devDependencies } = foldersUp(cwd).map(manifestIn).find(Boolean) ?? {}
  const plugins: Plugin[] = []
  for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
    const installed = foldersUp(cwd)
      .map((folder) => manifestIn(join(folder, 'node_modules', name)))
      .find(Boolean)
    const needs = Object.keys({ ...installed?.dependencies, ...installed?.peerDependencies })
    const isForRlvr = [name, ...needs, ...(installed?.keywords ?? [])].some((one) => MARKS.test(one))
    if (!installed || !isForRlvr || name === 'rlvr' || name.startsWith('@rlvr/')) continue
    try {
      plugins.push(...pluginsIn(await importPackage(name, cwd)))
    } catch (error) {
      say(`Warning: the commands of ${name} are left out. ${messageOf(error)}`)
    }
  }
  return plugins
}
