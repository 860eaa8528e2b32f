// How one task fared at each step that drew it, whatever the other filters say.
import type { Hit } from '@rlvr/run/matching'
import { useMemo } from 'preact/hooks'
import type { RunUpdate } from '../../src/protocol.js'
import { mean } from '../figures.js'
import { counted, number, percent } from '../format.js'
import type { Panel } from '../panels.js'
import { useHits } from '../queries.js'
import { adjust } from '../route.js'
import { Chart, frameOf } from './chart.js'

const MOST_FOLLOWED = 20_000

export const countIn = (verdicts: string, letter: string): number => verdicts.split(letter).length - 1

function trailOf(hits: Hit[]): Panel {
  const sampled = hits.filter(({ verdicts }) => !verdicts.includes('d'))
  const byStep = new Map<number, Hit[]>()
  for (const hit of sampled.toSorted((a, b) => a.step - b.step))
    byStep.set(hit.step, [...(byStep.get(hit.step) ?? []), hit])
  const isJudged = sampled.some(({ verdicts }) => /[ar]/.test(verdicts))
  const values = [...byStep.values()].map((groups) => {
    const verdicts = groups.map((group) => group.verdicts).join('')
    const scored = countIn(verdicts, 'a') + countIn(verdicts, 'r')
    return isJudged ? (scored > 0 ? countIn(verdicts, 'a') / scored : null) : mean(groups.map(({ reward }) => reward))
  })
  const taught = hits.length - sampled.length
  return {
    title: 'This task across training',
    hint: `Sampled ${counted(sampled.length, 'time')}${taught > 0 ? `, and used as a demonstration ${counted(taught, 'time')}` : ''}`,
    format: isJudged ? percent : number,
    series: [{ label: isJudged ? 'Accepted' : 'Mean reward', color: 0, steps: [...byStep.keys()], values }],
  }
}

export function Trail({ run, task, edition }: { run: RunUpdate; task: string; edition: number }) {
  const query = useMemo(() => ({ task }), [task])
  const { hits } = useHits(run.id, query, MOST_FOLLOWED, edition)
  const panel = useMemo(() => trailOf(hits), [hits])
  function openNear(wanted: number): void {
    const { step, group } = hits.reduce((best, hit) =>
      Math.abs(hit.step - wanted) < Math.abs(best.step - wanted) ? hit : best,
    )
    adjust({ step, group, reply: undefined })
  }
  // The address's range of steps is a filter too.
  const frame = { ...frameOf([run.table]), range: [0, Math.max(1, run.table.steps.at(-1) ?? 0)] as [number, number] }
  return hits.length > 0 ? <Chart panel={panel} frame={{ ...frame, onPick: openNear }} height={130} /> : null
}
