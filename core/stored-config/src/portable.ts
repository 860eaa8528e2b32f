// A stored config names no folder of the project, so that the project can move.
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { isObject } from '@rlvr/core/helpers'
import type { RunConfig } from '@rlvr/run'
import { holds } from './folders.js'

const PROJECT = '<project>'
const RUN = '<run>'

/** A copy of a JSON value, with each string changed. `path` is the string's place, such as `parts.format.type`. */
export function mapText<Value>(value: Value, change: (text: string, path: string) => unknown, path = ''): Value {
  const below = (item: unknown, key: string | number) => mapText(item, change, path ? `${path}.${key}` : `${key}`)
  if (typeof value === 'string') return change(value, path) as Value
  if (Array.isArray(value)) return value.map(below) as Value
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, below(item, key)])) as Value
}

/** Each string in a JSON value, after its place. */
export function textsIn(value: unknown, path = ''): [path: string, text: string][] {
  const found: [string, string][] = []
  mapText(value, (text, place) => found.push([place, text]), path)
  return found
}

/** `folder` at the start of a path: a whole string, or the value of a `--set`. */
const starting = (folder: string): RegExp =>
  new RegExp(`(?<=^|^[^\\s=]+=(?:.*")?)${folder.replace(/[^\w/]/g, '\\$&')}(?=$|[\\\\/"])`, 'g')

const wayFrom = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/')

/** The config file of a stored request whose paths are absolute. */
export function configFileOf({ cwd, source }: RunConfig): string | undefined {
  const { config } = Object(source?.request)
  return typeof config === 'string' && /\.(m?[jt]s|cjs|json|ya?ml)$/i.test(config) ? resolve(cwd, config) : undefined
}

/** The config file's folder, if the run or the command was in it, and otherwise the command's. */
export function projectOf(config: RunConfig, run: string): string {
  const file = configFileOf(config)
  return file && [run, config.cwd].some((path) => holds(dirname(file), path)) ? dirname(file) : config.cwd
}

/** `config` with its absolute paths given from its project. `way` leads from the run there. */
export function portable(config: RunConfig, run: string, way = relative(run, projectOf(config, run))): RunConfig {
  const project = projectOf(config, run)
  const fromProject = (path: string): string => `${PROJECT}/${wayFrom(project, path)}`.replace(/\/$/, '')
  const options = config.stages.map(
    ({ plugins }) => new Map(plugins.flatMap(({ id, options }) => textsIn(options, id))),
  )
  // The run that this one began from goes with this one's folder, unless it is in the project.
  const earlier = config.stages[0]!.plugins.flatMap(({ options, setBy }) =>
    ['adapter', 'name'].flatMap((name) => (setBy[name] === '--from' ? dirname(String(options[name])) : [])),
  ).find((folder) => !holds(project, folder))

  const stored = mapText(config, (text, path) => {
    const [, stage, option] = /^inputs\.(\d+)\.(.+)\.path$/.exec(path) ?? []
    const wasRelative = option
      ? !isAbsolute(options[Number(stage)]?.get(option) ?? text)
      : /^cwd$|^source\.request\.(cwd|(?!.*options\.).*\.base)$/.test(path)
    if (wasRelative && isAbsolute(text)) return fromProject(text)
    if (earlier && isAbsolute(text) && holds(earlier, text)) return `${RUN}/${wayFrom(run, text)}`
    return dirname(project) === project ? text : text.replace(starting(project), PROJECT)
  })
  return { ...stored, project: way.replaceAll(sep, '/') }
}

/** The reverse, for a project and a run that are at these places now. */
export const placed = (config: RunConfig, project: string, run: string): RunConfig =>
  mapText(config, (text) => {
    const [, anchor, rest] = /^(<project>|<run>)(\/.*)?$/.exec(text) ?? []
    if (anchor) return resolve(anchor === RUN ? run : project, `.${rest ?? ''}`)
    return text.replace(starting(PROJECT), () => project)
  })

/** Brings a config that was stored with absolute paths up to date. `run` is where it lies now. */
export function asPortable(config: RunConfig, run: string): RunConfig {
  if (typeof config.project === 'string') return config
  const cwd = resolve(run, String(config.cwd))
  const pathOf = (option: string): string | undefined => config.inputs?.[0]?.[option]?.path
  const old = pathOf('run.out') ?? join(pathOf('store.runs') ?? join(cwd, 'runs'), basename(run))
  return portable({ ...config, cwd }, old)
}
