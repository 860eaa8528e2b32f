// A data set's card: the YAML at the top of its README, whose `configs` define its subsets.
import { InputError, messageOf } from '@rlvr/core'
import { isObject } from '@rlvr/core/helpers'
import { quoted } from './messages.js'

/** An entry of `configs`. Its other keys are parameters of Python's readers. */
export interface Subset extends Record<string, unknown> {
  config_name: string
}

/** The subsets that the card defines. `read` gives the text of one of the data set's files, if it has that file. */
export async function readSubsets(
  label: string,
  read: (name: string) => Promise<string | undefined>,
): Promise<Subset[]> {
  const readme = /^\s*---\s*\n(.*?\n)---/s.exec((await read('README.md')) ?? '')?.[1]
  const yaml = [await read('.huggingface.yaml'), readme].find((text) => text && /\bconfigs\b/.test(text))
  if (!yaml) return []
  const { parse } = await import('yaml')
  try {
    const entries: unknown[] = [parse(yaml, { uniqueKeys: false, logLevel: 'error' })?.configs ?? []].flat()
    return entries.map((entry) => {
      // Old cards list bare names.
      if (!isObject(entry)) return { config_name: String(entry), data_dir: String(entry) }
      if (entry.config_name === undefined) throw new Error('an entry has no "config_name"')
      return { ...entry, config_name: String(entry.config_name) }
    })
  } catch (error) {
    throw cardError(label, `cannot be read (${messageOf(error).split('\n')[0]})`)
  }
}

export const cardError = (label: string, problem: string): InputError =>
  new InputError(
    `${label}: "configs" in its README ${problem}. Export the dataset with Python's datasets, or name its files on this machine.`,
  )

/** The subset that is asked for, or else the default one. */
export function chooseSubset(subsets: Subset[], wanted: string | undefined, label: string): Subset {
  const named = (name: string): Subset[] => subsets.filter((subset) => subset.config_name === name)
  const marked = subsets.filter((subset) => subset.default === true || subset.config_name === 'default')
  const [chosen, rival] =
    wanted !== undefined ? named(wanted) : [marked, named('main'), subsets].find(({ length }) => length > 0)!
  if (chosen && !rival) return chosen
  const names = quoted(subsets.map((subset) => subset.config_name))
  throw new InputError(
    `${label} has the subsets ${names}. Name one in the option "subset", as in --set data.subset=NAME.`,
  )
}
