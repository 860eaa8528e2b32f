// How today's files stand to those that a run was trained with.
import { resolve } from 'node:path'
import type { Plan } from '@rlvr/core'
import type { RunConfig } from '@rlvr/run'
import { changedFiles, configOf, digestOfFile, digestsOf } from '@rlvr/stored-config'
import type { Subject } from './subject.js'

/** Whether the run drew its training tasks from this file, or from a copy of it. */
export async function isTrainedOn(recorded: RunConfig | undefined, file: string): Promise<boolean> {
  if (!recorded?.inputs) return false
  const digest = await digestOfFile(file).catch(() => '')
  return recorded.inputs.some((inputs, stage) =>
    Object.entries(inputs).some(([option, { path }]) => {
      const digests = Object.values(recorded.digests?.[stage]?.[option] ?? {})
      return /\.path(\.\d+)?$/.test(option) && (path === resolve(file) || digests.includes(digest))
    }),
  )
}

/** A warning for each data file, starting adapter or piece of code that was edited. */
export async function editsSince({ run, recorded }: Subject, plan: Plan): Promise<string[]> {
  const old = recorded?.digests?.at(-1)
  if (!run || !old) return []
  const { inputs } = await configOf(plan)
  const now = (await digestsOf(plan, inputs)).at(-1)!
  return Object.keys(old).flatMap((key) => {
    const [was, is] = [recorded!.inputs.at(-1)?.[key]?.path, inputs.at(-1)![key]?.path]
    const files = now[key] && was === is && key !== 'model.name' ? changedFiles(old[key]!, now[key]) : []
    return files.length > 0 ? `${files.join(', ')} changed after ${run.folder} was trained. ${key} uses today's.` : []
  })
}
