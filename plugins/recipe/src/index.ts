import { readdirSync, writeFileSync } from 'node:fs'
import { type Command, definePlugin, InputError } from '@rlvr/core'
import { makeRecipe } from './recipe.js'
import { DATA } from './rows.js'
import { recipeSource } from './text.js'

export { makeRecipe }

const FILE = 'rlvr.config.ts'

const init: Command = {
  description: `Write the recipe for a file of tasks as ${FILE}`,
  usage: '<file>',
  runFlags: true,
  recipe: true,
  async run({ args: [path], flags, host, plan }) {
    const existing = readdirSync('.').find((name) => name.startsWith('rlvr.config.'))
    if (existing) throw new InputError(`${existing} exists already. Move it away, or run this in another folder.`)
    const data = { preset: '--data', plugins: [{ id: DATA.id, options: { path } }] }
    const { recipe, text } = await makeRecipe({
      plan: (config, extra = []) => plan({ plugins: [...config.plugins] }, [data, extra]),
      host,
      verifier: flags.verifier as string | undefined,
    })
    writeFileSync(FILE, recipeSource(recipe), { flag: 'wx' })
    host.print({ type: 'recipe', file: FILE, ...recipe }, `${text}\nWrote ${FILE}. To train with it, run: rlvr train`)
  },
}

export default definePlugin({ name: '@rlvr/plugin-recipe', kernel: '^1.0.0', commands: { init }, setup() {} })
