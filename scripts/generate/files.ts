import { apiReports } from './api-report.js'
import { readCatalog } from './catalog.js'
import { commandReference } from './command-reference.js'
import { configSchemaText } from './config-schema.js'
import { configTypes } from './config-types.js'
import { errorReference, hookReference } from './hook-reference.js'
import { optionReference } from './option-reference.js'

export const API_FOLDER = 'api'

/** The text of each generated file, by its path from the root. The packages must be built. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const catalog = await readCatalog()
  const reports = await apiReports(catalog)
  return new Map([
    ['core/cli/schema.json', configSchemaText(catalog)],
    ['core/cli/src/built-ins.ts', configTypes(catalog)],
    ['docs/options.md', optionReference(catalog)],
    ['docs/commands.md', await commandReference()],
    ['docs/hooks.md', hookReference()],
    ['docs/errors.md', errorReference()],
    ...reports.map(({ name, text }) => [`${API_FOLDER}/${name}.md`, text] as const),
  ])
}
