// The indices and masks that `pagedAttention` takes: which queries read which pages.
import { sum } from '@rlvr/core'
import type { Architecture } from '../families/family.js'
import { MASKED, PAGE } from '../graph/attention.js'
import type { Page, Stored } from './pages.js'
import { type Feeds, floats, indices } from './rows.js'

/** A token that is being computed. */
export interface Query {
  stored: Stored
  token: number
  position: number
}

/** Neighbouring queries that are one run of the graph. */
export interface Lookup {
  start: number
  end: number
  feeds: Feeds
}

/** The pages that a query sees, and the tokens from `first` up to `end` of those. */
interface View {
  pages: Page[]
  first: number
  end: number
}

/** A query, and the page's place in its view. */
type Reader = [query: number, place: number]

/** What a run computes for so many pairs of a query and a page stays in the processor's cache. */
const MAX_PAIRS = 1024
/** Fetching a page costs about as much as this many readers. */
const PAGE_COST = 4

export function lookupsOf(arch: Architecture, queries: Query[], window = Infinity): Lookup[] {
  const views = queries.map(({ stored, position }): View => {
    const oldest = Math.max(0, position - window + 1)
    const skipped = Math.floor(oldest / PAGE)
    const pages = stored.pages.slice(skipped, Math.floor(position / PAGE) + 1)
    return { pages, first: oldest % PAGE, end: position + 1 - skipped * PAGE }
  })
  const lookups: Lookup[] = []
  let [start, pairs, most] = [0, 0, 0]
  for (const [at, { pages }] of views.entries()) {
    pairs += pages.length
    most = Math.max(most, pages.length)
    // A run pads its queries to the longest, so one of a very different length starts the next.
    const next = views[at + 1]?.pages.length
    if (next && pairs < MAX_PAIRS && (at + 2 - start) * Math.max(most, next) < 2 * (pairs + next) + 64) continue
    lookups.push({ start, end: at + 1, feeds: feedsOf(arch, views.slice(start, at + 1)) })
    ;[start, pairs, most] = [at + 1, 0, 0]
  }
  return lookups
}

/** How many readers a product takes, at the least cost in padding and in pages fetched twice. */
function bestSize(lists: Reader[][]): number {
  const cost = (size: number): number => (size + PAGE_COST) * sum(lists.map(({ length }) => Math.ceil(length / size)))
  return [2, 3, 4, 6, 8, 12, 16, 24, 32].reduce((best, size) => (cost(size) < cost(best) ? size : best))
}

function feedsOf({ heads, kvHeads }: Architecture, views: View[]): Feeds {
  const most = Math.max(...views.map(({ pages }) => pages.length))
  const [mask, vectors] = [floats(views.length, 1, most * PAGE), indices(views.length, heads, most)]
  const byPage = new Map<Page, Reader[]>()
  for (const [query, { pages, first, end }] of views.entries()) {
    const own = mask.data.subarray(query * most * PAGE, (query + 1) * most * PAGE)
    own.fill(MASKED, 0, first).fill(MASKED, end)
    for (const [place, page] of pages.entries()) {
      if (!byPage.has(page)) byPage.set(page, [])
      byPage.get(page)!.push([query, place])
    }
  }

  const repeat = heads / kvHeads
  let vector = 1
  /** Spare places compute what nobody reads. There is always a product, since some operators refuse an empty tensor. */
  function reading(name: string, entries: [Page, Reader[]][], size: number): Feeds {
    const products = entries.flatMap(([{ slot }, readers]) =>
      Array.from({ length: Math.ceil(readers.length / size) }, (_, at) => ({
        slot,
        readers: readers.slice(at * size, (at + 1) * size),
      })),
    )
    const [count, width] = [Math.max(1, products.length * kvHeads), size * repeat]
    const [pages, queries, weights] = [indices(count), indices(count, width), indices(count, width)]
    for (const [at, { slot, readers }] of products.entries()) {
      for (let group = 0; group < kvHeads; group++) {
        pages.data[at * kvHeads + group] = slot * kvHeads + group
        let to = (at * kvHeads + group) * width
        for (const [query, place] of readers) {
          for (let head = query * heads + group * repeat, left = repeat; left > 0; left--, head++, to++) {
            queries.data[to] = head
            weights.data[to] = head * most + place
            vectors.data[head * most + place] = vector + to
          }
        }
      }
    }
    vector += count * width
    return { [`${name}.pages`]: pages, [`${name}.queries`]: queries, [`${name}.weights`]: weights }
  }
  const own = [...byPage].filter(([, { length }]) => length === 1)
  const shared = [...byPage].filter(([, { length }]) => length > 1)
  // A product of one row has a kernel of its own, which rounds differently.
  const ofOwn = reading('own', own, repeat === 1 ? 2 : 1)
  return { mask, vectors, ...ofOwn, ...reading('shared', shared, bestSize(shared.map(([, readers]) => readers))) }
}
