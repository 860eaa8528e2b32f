// The data of the views. Runs are kept up to date by asking only for the lines that are new.

import type { Hit } from '@rlvr/run/matching'
import { keepPreviousData, QueryClient, useInfiniteQuery, useQueries, useQuery } from '@tanstack/preact-query'
import { useEffect, useMemo } from 'preact/hooks'
import type { CaseQuery } from '../src/cases.js'
import type { Query, RunUpdate, Table } from '../src/protocol.js'
import { fetchCards, report, source, Unreachable } from './source.js'
import { isUnderWay } from './state.js'

const RUNNING_MS = 1000
/** A run that has ended may be resumed or audited. */
const ENDED_MS = 3000

// The server is on this machine, so it answers offline too. Under `--ui` it ends with the run, so a hidden tab keeps asking.
export const client = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      refetchIntervalInBackground: true,
      refetchOnWindowFocus: false,
      retry: false,
      // So every view carries on when its server is back.
      refetchInterval: ({ state }) => state.error instanceof Unreachable && RUNNING_MS,
      gcTime: 1000,
    },
  },
})

function joined(first: Table, second: Table): Table {
  if (second.steps.length + second.problems.length === 0) return first
  const columnOf = ({ steps, columns }: Table, key: string) =>
    Object.hasOwn(columns, key) ? columns[key]! : steps.map(() => null)
  const keys = Object.keys({ ...first.columns, ...second.columns })
  const goesOn = second.stages[0]?.name === first.stages.at(-1)?.name
  return {
    steps: first.steps.concat(second.steps),
    columns: Object.fromEntries(keys.map((key) => [key, columnOf(first, key).concat(columnOf(second, key))])),
    stages: first.stages.concat(second.stages.slice(goesOn ? 1 : 0)),
    problems: [...new Set([...first.problems, ...second.problems])],
  }
}

async function refreshed(id: string, last: RunUpdate | undefined): Promise<RunUpdate> {
  const update = await source.run(id, last)
  return last && update.continues ? { ...update, table: joined(last.table, update.table) } : update
}

/** A query for each, so that one that is missing hides no other. */
export const useRuns = (ids: string[]) =>
  useQueries({
    queries: ids.map((id) => ({
      queryKey: ['run', id],
      queryFn: (): Promise<RunUpdate | null> => refreshed(id, client.getQueryData<RunUpdate>(['run', id]) ?? undefined),
      // Without any data, an error would vanish during each new attempt.
      initialData: null,
      refetchInterval({ state: { data: run, error } }: { state: { data?: RunUpdate | null; error: unknown } }) {
        if (report) return false
        if (!error && run?.more) return 1
        return run && isUnderWay(run.status) ? RUNNING_MS : ENDED_MS
      },
    })),
  })

export function useCases({ id, evaluations }: RunUpdate, query: CaseQuery) {
  const tests = evaluations.flatMap(({ split, label, step }) => (split === 'test' ? `${label} ${step}` : []))
  return useQuery({
    queryKey: ['cases', id, tests, query],
    queryFn: () => source.cases(id, query),
    placeholderData: keepPreviousData,
  })
}

/**
 * Searches until `wanted` groups are found. The server answers in turns, so a long search shows what it has so far.
 * A new `edition` starts over.
 */
export function useHits(run: string, query: Query, wanted: number, edition: number) {
  const { data, error, fetchNextPage } = useInfiniteQuery({
    queryKey: ['hits', run, query, edition],
    queryFn: ({ pageParam }) => source.search(run, pageParam, Math.max(1, wanted - hits.length)),
    initialPageParam: query,
    getNextPageParam: ({ next }) => (next === null ? null : { ...query, [query.oldestFirst ? 'from' : 'to']: next }),
  })
  const hits: Hit[] = useMemo(() => data?.pages.flatMap((page) => page.hits) ?? [], [data])
  const next = data?.pages.at(-1)?.next
  const searching = !error && next !== null && hits.length < wanted
  useEffect(() => {
    if (data && searching) void fetchNextPage()
  }, [data, searching])
  return { hits, next, searching, error, problems: data?.pages.flatMap((page) => page.problems) ?? [] }
}

export const useCards = () =>
  useQuery({ queryKey: ['cards'], queryFn: fetchCards, initialData: null, refetchInterval: ENDED_MS })
