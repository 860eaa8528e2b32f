import {
  accepted,
  defineVerifier,
  type Entry,
  type Episode,
  Kernel,
  rejected,
  resolvePlan,
  type Task,
  unscorable,
} from '@rlvr/core'
import extract from '@rlvr/plugin-extract'
import reward from '@rlvr/plugin-reward'
import { onTestFinished } from 'vitest'

export const task: Task = { id: 't', prompt: 'What is six times seven?', reference: '42' }

export const exact = defineVerifier({
  name: 'exact',
  bounded: true,
  verify: ({ answer, task }) => {
    if (!task.reference) return unscorable('no-reference')
    if (answer === 'unsure') return accepted('guess', { confidence: 0.5 })
    if (answer === 'half') return rejected('close', { score: 0.5 })
    return answer === task.reference ? accepted() : rejected('mismatch')
  },
})

export type Reply = string | (Partial<Episode> & { length?: number })

export function episodeOf(reply: Reply, index = 0): Episode {
  const { length = 10, ...rest } = typeof reply === 'string' ? { text: reply } : reply
  const spans = [{ start: 0, end: length, version: 0 }]
  const empty = { promptIds: [], logprobs: [], entropies: [], text: '' }
  return { taskId: 't', index, tokens: Array(length).fill(1), spans, stop: 'end', ...empty, ...rest }
}

export async function boot(options = {}, plugins: Entry[] = [extract, { use: exact, id: 'verifier' }]) {
  const warnings: string[] = []
  const plan = await resolvePlan({ plugins: [...plugins, { use: reward, options }] })
  const kernel = new Kernel(plan, { reporter: { message: ({ text }) => warnings.push(text), progress() {} } })
  return { ...(await drive(kernel)), warnings }
}

export async function drive(kernel: Kernel) {
  onTestFinished(() => kernel.close())
  const grader = await kernel.get('grader')
  const scorer = await kernel.get('reward')
  const grade = (reply: Reply, on = task) => grader.grade(on, episodeOf(reply))
  async function score(replies: Reply[], on = task) {
    const graded = replies.map(episodeOf).map(async (episode) => ({ ...episode, ...(await grader.grade(on, episode)) }))
    return scorer.score({ task: on, episodes: await Promise.all(graded) }, kernel.position)
  }
  const totals = async (replies: Reply[], on = task) =>
    (await score(replies, on)).map((reward) => reward && Math.round(reward.total * 1e6) / 1e6 + 0)
  return { kernel, grader, grade, score, totals }
}

export const box = (answer: string) => `\\boxed{${answer}}`
