// One held-out problem, with what the model said to it in each test.
import type { Task } from '@rlvr/core'
import type { Change, Selection } from '../../src/cases.js'
import type { Completion } from '../../src/protocol.js'
import { counted, number, visible } from '../format.js'
import { TaskBody } from './task.js'
import { Text } from './text.js'
import { Answer, Faults, isBareCode, isCode, Reason, VerdictBadge } from './verdict.js'

export const CHANGE_LOOKS: Record<Change, { label: string; tone: string; alone?: string }> = {
  'newly-wrong': { label: 'Newly incorrect', tone: 'critical' },
  fixed: { label: 'Fixed', tone: 'good' },
  'still-wrong': { label: 'Still incorrect', tone: 'warning', alone: 'Incorrect' },
  'still-right': { label: 'Still correct', tone: 'neutral', alone: 'Correct' },
  unscored: { label: 'Not scored', tone: 'neutral' },
}

/** One test alone shows no change. */
export const labelOf = (change: Change, { since, until }: Selection): string =>
  (since === until && CHANGE_LOOKS[change].alone) || CHANGE_LOOKS[change].label

interface Look {
  math: boolean
  needle: string | undefined
}

function Said({ completion, label, task, math, needle }: { completion: Completion; label: string; task: Task } & Look) {
  const { text, answer, strict, lenient, reason, details, cutOff, tokens, measures = {} } = completion
  const isPlain = !math || isBareCode(text, details)
  return (
    <div class="reply">
      <header class="row">
        <b>{visible(label)}</b>
        {reason !== undefined && (
          <VerdictBadge verdict={strict === null ? 'unscorable' : strict ? 'accepted' : 'rejected'} />
        )}
        {lenient && !strict && <span class="badge neutral">correct in another format</span>}
        {cutOff && <span class="badge warning">truncated</span>}
        <span class="hint">{counted(tokens, 'token')}</span>
      </header>
      <div class={`prose body ${isPlain ? 'plain' : ''}`}>
        {text ? <Text text={text} math={!isPlain} needle={needle} /> : <span class="given">Empty</span>}
      </div>
      <dl class="facts">
        {reason !== undefined && (
          <>
            <dt>Answer</dt>
            <dd>
              <Answer answer={answer} needle={needle} />
            </dd>
            <dt>Reason</dt>
            <dd>
              <Reason reason={reason} needle={needle} />
            </dd>
          </>
        )}
        {Object.entries(measures).map(([name, value]) => [
          <dt key={name}>{visible(name)}</dt>,
          <dd key={`${name}=`}>{typeof value === 'number' ? number(value) : value ? 'Yes' : 'No'}</dd>,
        ])}
      </dl>
      <Faults details={details} answer={answer} task={task} needle={needle} />
    </div>
  )
}

export function CaseCard({
  one,
  selection,
  ...look
}: { one: Selection['cases'][number]; selection: Selection } & Look) {
  const { task, completions, change } = one
  return (
    <article class="card case">
      <header>
        <span class={`badge ${CHANGE_LOOKS[change].tone}`}>{labelOf(change, selection)}</span>
        {task.domain !== undefined && <span class="badge neutral">{visible(task.domain)}</span>}
      </header>
      <TaskBody task={task} asksForCode={completions.flat().some(({ details }) => isCode(details))} {...look} />
      <div class="moments">
        {selection.labels.map((label, at) => (
          <div key={at} class="moment">
            {completions[at]!.map((completion, sample) => (
              <Said key={sample} completion={completion} label={label} task={task} {...look} />
            ))}
            {completions[at]!.length === 0 && <p class="hint">{`${visible(label)}: not tested`}</p>}
          </div>
        ))}
      </div>
    </article>
  )
}
