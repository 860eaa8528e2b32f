// The package `rlvr` for a registry or for tarballs. A git install gets the same modules from scripts/bundle.js.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { entryPointsOf, umbrellaFiles } from '../plugins/create/dist/umbrella.js'
import { filesBelow, packageFolders, readManifest, root } from './workspace.js'

export { reExport } from '../plugins/create/dist/umbrella.js'

const packages = new Map(packageFolders().map((folder) => [readManifest(join(root, folder)).name, join(root, folder)]))

export const entryPoints = () => entryPointsOf(packages)

/** Its files, with the repository's README and examples. @param {string[]} needed */
export function umbrella(needed) {
  const { files = [], ...manifest } = readManifest(root)
  const examples = files
    .filter((one) => one !== 'dist')
    .flatMap((one) => filesBelow(join(root, one)).map((file) => join(one, file)))
  const copies = ['README.md', 'LICENSE', ...examples].map((file) => [file, readFileSync(join(root, file), 'utf8')])
  return {
    ...umbrellaFiles(packages, needed, { ...manifest, files, scripts: undefined }),
    ...Object.fromEntries(copies),
  }
}
