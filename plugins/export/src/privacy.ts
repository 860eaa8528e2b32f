// Keeps secrets and this machine's paths out of what an export says about its run.
import { isDeepStrictEqual } from 'node:util'
import type { Host } from '@rlvr/core'
import { type RunConfig, redact, type Usage } from '@rlvr/run'
import { isBuiltIn, textsIn } from '@rlvr/stored-config'
import { warn } from './job.js'

const HIDDEN = '(path)'
/** A word that starts as a path does, has two separators, or ends as a file's name does. */
const PATH_LIKE = /(?<![\w.~])(~|\.\.?|[a-z]:)?[\\/]\S|[\\/]\S*[\\/]|[\w-]\.(?=[a-z\d]*[a-z])[a-z\d]{2,11}\W*$/i

/** An extractor of the user's own is named by its file, and its options may hold anything. */
export function shareable(usages: Usage[], host: Host): Usage[] {
  const named = usages.map(({ extractor, ...usage }) => ({
    ...usage,
    ...(extractor && { extractor: isBuiltIn(extractor.plugin) ? extractor : { plugin: '(custom)', options: {} } }),
  }))
  const safe = redact(named) as Usage[]
  if (!isDeepStrictEqual(safe, named))
    warn(host, 'The training prompt holds a key or a password, so the export has "[secret]" in its place.')
  return safe
}

/** For prose. It hides the files that the run read, by any of their names, and whatever else looks like a path. */
export function pathHider({ stages, inputs = [], cwd }: RunConfig): (text: string) => string {
  const known = stages.flatMap(({ plugins }, stage) => {
    const written = new Map(plugins.flatMap(({ id, options }) => textsIn(options, id)))
    return Object.entries(inputs[stage] ?? {}).flatMap(([option, { path }]) => [path, written.get(option) ?? ''])
  })
  const paths = [cwd, ...known].filter((path) => /\w[\\/.]\w/.test(path)).sort((a, b) => b.length - a.length)
  return (text) =>
    paths
      .reduce((rest, path) => rest.replaceAll(path, HIDDEN), String(redact(text)))
      .replace(/\S+/g, (word) => (PATH_LIKE.test(word) ? HIDDEN : word))
}
