// Model and user text. It only ever becomes text nodes, or the elements that KaTeX builds without trust.
import katex from 'katex'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { visible } from '../format.js'
import { type Segment, segmentsOf } from '../formulas.js'

/** These would let a reply hide some of itself, or take a long time to draw. It is shown as typed instead. */
const REFUSED = /\\(?:[hv]?phantom|\w*color\w*|\w*lap|smash|[gex]?def|let|futurelet|\w*command|m?kern|raisebox|rule)\b/

function Formula({ text, tex, display }: { text: string; tex: string; display: boolean }) {
  const holder = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    const element = holder.current!
    let isRefused = REFUSED.test(tex) || /(?<!\\)%/.test(tex)
    // KaTeX asks before each command that links, loads or sets an attribute.
    const trust = (): boolean => {
      isRefused = true
      return false
    }
    try {
      if (!isRefused)
        katex.render(tex, element, { displayMode: display, trust, strict: false, maxSize: 5, maxExpand: 500 })
    } catch {
      isRefused = true
    }
    if (isRefused) element.textContent = text
  }, [text])
  return <span ref={holder} class="formula" title={text} />
}

function Marked({ text, needle }: { text: string; needle: string | undefined }) {
  const words = needle?.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  const parts = words ? text.split(new RegExp(`(${words.replace(/\s+/g, '\\s+')})`, 'i')) : [text]
  return <>{parts.map((part, at) => (at % 2 === 1 ? <mark key={at}>{part}</mark> : part))}</>
}

export function Text({ text, math, needle }: { text: unknown; math: boolean; needle?: string }) {
  const shown = visible(text)
  const segments = useMemo((): Segment[] => (math ? segmentsOf(shown) : [{ text: shown }]), [shown, math])
  return (
    <>
      {segments.map((segment, at) => {
        if ('tex' in segment) return <Formula key={at} {...segment} />
        const marked = <Marked key={at} text={segment.text} needle={needle} />
        return segment.isCode ? <code key={at}>{marked}</code> : marked
      })}
    </>
  )
}
