// A step's file in `index/`: what a search needs, in about a tenth of the bytes of the step's rollouts.

import { type Group, mean, type ScoredEpisode, sum, type Task, transcriptOf } from '@rlvr/core'
import { RUN_FORMAT } from '@rlvr/run'

const TITLE_LENGTH = 120

const oneLine = (text: string): string => text.replace(/\s+/g, ' ')
const searchable = (...texts: (string | undefined)[]): string => `${oneLine(texts.join(' ')).toLowerCase()}\n`
const messagesOf = ({ prompt }: Task): string[] =>
  typeof prompt === 'string' ? [prompt] : prompt.map(({ content }) => content)

function outline({ task, episodes }: Group<ScoredEpisode>, bytes: number) {
  const totals = episodes.flatMap(({ reward }) => reward?.total ?? [])
  return {
    task: task.id,
    domain: task.domain,
    title: oneLine(messagesOf(task).at(-1) ?? '').slice(0, TITLE_LENGTH),
    verdicts: episodes.map(({ verdict }) => verdict?.verdict[0] ?? '-').join(''),
    cutOff: episodes.flatMap(({ stop }, at) => (stop === 'length' ? [at] : [])),
    reward: totals.length > 0 ? Number(mean(totals).toPrecision(4)) : null,
    bytes,
  }
}

/** A bit for every run of 4 or 8 bytes, six to a character. With it, a search skips most steps unread. */
function sketchOf(texts: string[]): string {
  const sketch = Buffer.alloc(1 + Math.floor(sum(texts.map(({ length }) => length)) / 5))
  function set(hash: number): void {
    const bit = Math.floor(((hash >>> 0) / 2 ** 32) * sketch.length * 6)
    sketch[Math.floor(bit / 6)]! |= 1 << (bit % 6)
  }
  for (const text of texts) {
    const bytes = Buffer.from(text)
    for (let at = 0; at + 4 <= bytes.length; at++) {
      const short = Math.imul(bytes.readInt32LE(at), 0x9e3779b1)
      set(short)
      if (at + 8 <= bytes.length) set(Math.imul(short ^ bytes.readInt32LE(at + 4), 0x85ebca6b))
    }
  }
  return Buffer.from(sketch.map((bits) => 48 + bits)).toString('latin1')
}

/** `sizes` are the bytes of each group in the step's rollout file. */
export function* indexLines(groups: Group<ScoredEpisode>[], sizes: number[]): Generator<string> {
  const outlines = groups.map((group, at) => outline(group, sizes[at]!))
  const texts = groups.map(({ task, episodes }) => {
    const replies = episodes.map((episode) => searchable(transcriptOf(episode), episode.verdict?.reason))
    return searchable(task.context, ...messagesOf(task)) + replies.join('')
  })
  const sketch = sketchOf(texts)
  const head = { format: RUN_FORMAT, bytes: sum(sizes), sketch: sketch.length, groups: outlines }
  yield `${JSON.stringify(head)}\n${sketch}\n`
  yield* texts
}
