// What a plugin settles only as it starts, such as the commit that a branch stood at.
import type { Json } from '@rlvr/core'
import { openRun, writeRunFile } from '@rlvr/run'
import { readSeal, sealed } from './seal.js'

/** Adds options to the stored config of a plugin's instance, in every stage. A resume and `rlvr eval` then use them. */
export async function pinOptions(
  folder: string,
  plugin: string,
  id: string,
  options: Record<string, Json>,
): Promise<void> {
  const { run, config } = openRun(folder)
  const { isInPlace } = readSeal(config, folder)
  const instances = config.stages.map(({ plugins }) => plugins.find((instance) => instance.id === id))
  for (const instance of instances) if (instance?.plugin === plugin) Object.assign(instance.options, options)
  await writeRunFile(run.paths.config, isInPlace ? sealed(config, folder) : config)
}
