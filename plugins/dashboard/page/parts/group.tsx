// One task, with its replies side by side.

import type { Task } from '@rlvr/core'
import { hitOf, type Place } from '@rlvr/run/matching'
import { useQuery } from '@tanstack/preact-query'
import { useMemo } from 'preact/hooks'
import type { Query } from '../../src/protocol.js'
import { number, visible } from '../format.js'
import { useKeys } from '../keys.js'
import { adjust, countOf, go, link, linkHere, route } from '../route.js'
import { source } from '../source.js'
import { Notice } from './bits.js'
import { Details, FULL_ENTROPY, MODES, type Mode, ReplyCard } from './reply.js'
import { Text } from './text.js'

const MODE_NAMES = Object.keys(MODES) as Mode[]
const SCALES = { logprob: ['Certain', 'Unlikely'], entropy: ['0 nats', `${FULL_ENTROPY} or more`] }

function Prompt({ task, math, needle }: { task: Task; math: boolean; needle: string | undefined }) {
  const messages = typeof task.prompt === 'string' ? [{ role: '', content: task.prompt }] : task.prompt
  const context = task.context ? [{ role: 'context', content: task.context }] : []
  return (
    <div class="prose prompt">
      {[...context, ...messages].map(({ role, content }, at) => (
        <div key={at} class="turn">
          {role && <span class="speaker">{visible(role)}</span>}
          <Text text={content} math={math} needle={needle} />
        </div>
      ))}
    </div>
  )
}

export function GroupView({ run, place, query }: { run: string; place: Place; query: Query }) {
  const { params } = route.value
  const { data: group, error } = useQuery({ queryKey: ['group', run, place], queryFn: () => source.group(run, place) })
  const matches = useMemo(() => group && hitOf(group, query)?.matches, [group, query])
  const mode = MODE_NAMES.find((name) => name === params.mode) ?? 'math'
  const show = (next: Mode) => adjust({ mode: next === 'math' ? undefined : next })
  const following = link('rollouts', { run, task: group?.task.id, ...place, mode: params.mode })
  useKeys({
    m: () => show(MODE_NAMES[(MODE_NAMES.indexOf(mode) + 1) % MODE_NAMES.length]!),
    f: () => group && go(following),
  })
  if (error) return <Notice text={error.message} />
  if (!group) return <div class="loading" />

  const { task, episodes } = group
  const chosen = countOf(params.reply)
  const isAside = (at: number) => matches && !matches.includes(at)
  return (
    <div class="stack group">
      <section class="card task">
        <header>
          <h2>{`Step ${number(place.step)}, group ${place.group}`}</h2>
          {task.domain !== undefined && <span class="badge neutral">{visible(task.domain)}</span>}
          {query.task !== task.id && (
            <a class="button" href={following}>
              Follow this task
            </a>
          )}
        </header>
        <Prompt task={task} math={mode === 'math'} needle={query.text} />
        <dl class="facts inline">
          {task.reference !== undefined && <dt>Reference</dt>}
          {task.reference !== undefined && (
            <dd>
              <code>{visible(task.reference)}</code>
            </dd>
          )}
          <dt>Task</dt>
          <dd>{visible(task.id)}</dd>
        </dl>
        <Details label="Other fields" value={task.fields} />
      </section>
      <div class="row modes">
        <fieldset class="segments" aria-label="How to show the replies">
          {MODE_NAMES.map((name) => (
            <button key={name} type="button" aria-pressed={name === mode} onClick={() => show(name)}>
              {MODES[name]}
            </button>
          ))}
        </fieldset>
        {(mode === 'logprob' || mode === 'entropy') && (
          <span class={`row hint scale ${mode}`}>
            {SCALES[mode][0]} <i /> {SCALES[mode][1]}
          </span>
        )}
      </div>
      <div class="replies">
        {episodes.map((reply, at) => (
          <ReplyCard
            key={at}
            reply={reply}
            mode={mode}
            needle={query.text}
            emphasis={reply.index === chosen ? 'chosen' : isAside(at) ? 'aside' : ''}
            href={linkHere({ ...place, reply: reply.index })}
          />
        ))}
      </div>
    </div>
  )
}
