// One task, with its replies side by side.

import { hitOf, type Place } from '@rlvr/run/matching'
import { useQuery } from '@tanstack/preact-query'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { Query, Reply, RunUpdate } from '../../src/protocol.js'
import { counted, number, visible } from '../format.js'
import { useKeys } from '../keys.js'
import { adjust, countOf, go, link, linkHere, route } from '../route.js'
import { source } from '../source.js'
import { Failure, Notice } from './bits.js'
import { FULL_ENTROPY, MODES, type Mode, ReplyCard } from './reply.js'
import { TaskBody } from './task.js'
import { isCode } from './verdict.js'

const MODE_NAMES = Object.keys(MODES) as Mode[]
const SCALES = { logprob: ['Certain', 'Unlikely'], entropy: ['0 nats', `${FULL_ENTROPY} or more`] }

/** Episodes of one group nearly always share their prompt. An agent's may not. */
function SeenPrompt({ episodes }: { episodes: Reply[] }) {
  const prompts = episodes.flatMap(({ index, prompt }) => (prompt === undefined ? [] : { index, prompt }))
  const isOpen = route.value.params.prompt !== undefined
  return (
    <details open={isOpen} onToggle={({ currentTarget: { open } }) => open !== isOpen && adjust({ prompt: open })}>
      <summary class="hint">The prompt that the model saw</summary>
      {prompts.map(({ index, prompt }) => (
        <pre key={index} class="prose">
          {prompts.length > 1 && <span class="speaker">{`From #${index}`}</span>}
          {visible(prompt)}
        </pre>
      ))}
      {prompts.length === 0 && <p class="given">It was not stored as text.</p>}
    </details>
  )
}

export function GroupView({
  run: { id: run, table, weights },
  place,
  query,
}: {
  run: RunUpdate
  place: Place
  query: Query
}) {
  const { params } = route.value
  const { data: group, error } = useQuery({ queryKey: ['group', run, place], queryFn: () => source.group(run, place) })
  const matches = useMemo(() => group && hitOf(group, query)?.matches, [group, query])
  const mode = MODE_NAMES.find((name) => name === params.mode) ?? 'math'
  const show = (next: Mode) => adjust({ mode: next === 'math' ? undefined : next })
  const following = link('rollouts', { run, task: group?.task.id, ...place, mode: params.mode, prompt: params.prompt })
  useKeys({
    m: () => show(MODE_NAMES[(MODE_NAMES.indexOf(mode) + 1) % MODE_NAMES.length]!),
    f: () => group && go(following),
    p: () => adjust({ prompt: !params.prompt }),
  })
  const holder = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    // A reader who has scrolled down one group starts the next at its question.
    if (params.reply === undefined && scrollY > 0)
      holder.current?.firstElementChild?.scrollIntoView({ block: 'nearest' })
  }, [group])
  if (!group) return error ? <Failure error={error} /> : <div class="loading" />

  const { task, episodes, damaged } = group
  const stage = table.stages.findLast(({ step }) => step <= place.step)?.name ?? ''
  const chosen = countOf(params.reply)
  const isAside = (at: number) => matches && !matches.includes(at)
  return (
    <div ref={holder} class="stack group">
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
        <TaskBody
          task={task}
          math={mode === 'math'}
          asksForCode={episodes.some(({ verdict }) => isCode(verdict?.details))}
          needle={query.text}
        />
        <SeenPrompt episodes={episodes} />
      </section>
      {!!damaged && (
        <Notice
          text={`${counted(damaged, 'damaged line')} of this step's file had to be left out, so completions may be missing.`}
        />
      )}
      <div class="row modes">
        <fieldset class="segments" aria-label="How to show the completions">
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
            task={task}
            weights={weights[stage]}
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
