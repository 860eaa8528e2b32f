// Finds the formal steps of a reply. Prose, questions and formulas that are only mentioned are not steps.
import { type Formula, node } from '../formula.js'
import { MAX_STEP_LENGTH, MAX_STEPS } from '../limits.js'
import { BINDING } from '../row.js'
import { plain } from '../syntax/notation.js'
import { type Citation, citationsIn, isJustification } from './citations.js'
import type { Symbols } from './symbols.js'

export interface Step {
  /** Its line in the reply. */
  line: number
  /** The reply's own number for it. */
  number: number | undefined
  text: string
  /** `goal` is headed "Conclusion", which may announce it or claim it. `closing` ends a supposition in words. */
  role: 'claim' | 'premise' | 'assumption' | 'case' | 'goal' | 'closing'
  formula: Formula
  /** It is put forward as an inference, by a word such as "so" or by a justification. */
  isDrawn: boolean
  /** It may rest on a supposition in words, which the solver cannot see. */
  isSupposed: boolean
  cites: Citation[]
}

type Said = Pick<Step, 'role' | 'formula' | 'isDrawn' | 'cites'>

const NUMBER =
  /^(?:(premise ?|P(?=\d+[:.)] ))|step ?|line ?|S(?=\d+[:.)] ))?[([]?(\d{1,3})(?:[.:)\]]+(?!\d)| [-–—](?= )) ?/i
const TABLE_ROW = /^\| ?(\d{1,3})\.? ?\|(.*)\|([^|]*)\|$/
const CASE = /^(?:in )?case(?: \w{1,3})? ?[:,.—–-] ?/i
const SUPPOSE =
  /^(?:(?:now|first|next|then|instead|let's|let us|we),? )*(?:assum(?:e|ing|ption:?)|suppos(?:e|ing)|hypothesis:)(?: (?:instead|now|that|for (?:the sake of )?(?:a )?contradiction|to the contrary),?)* ?/i
const PREMISE = /^(?:premises?|given) ?: ?|^we (?:are given|know)(?: that)? /i
const GOAL = /^conclusion ?: ?/i
const CUE =
  /(?:\b(?:therefore|thus|hence|so|consequently|it follows that|we (?:can |may )?(?:get|have|obtain|conclude|infer|derive|deduce)(?: that)?|(?:this|which) (?:gives|means|yields|implies)(?: that)?)\b|^(?:then|and|but|also)\b|[∴⊢])[,:]? ?/gi
const GROUNDS = /^(?:from|by|using|applying|combining|since|because)\b.*[,:] /i
/** What comes after these is not asserted. */
const MENTION =
  /\b(?:if|whether|cannot|can't|could|would|might|unless|not (?:follow|say|mean)|wrong\w*|mistake\w*|fallac\w+|tempting)\b/i
/** A heading over formulas that are not asserted. */
const ASIDE =
  /\b(?:whether|check|goal|to (?:prove|show)|evaluat\w+|counter-?\w+|models?|assignments?|example|examples|cases|ways|(?:scenario|situation|world|interpretation)s?|possib\w+|consider|options?|form|cannot|fallac\w+)\b.*:$/i
const CONTRADICTION = /^(?:(?:but |which |this |that )+(?:is |gives )?)?(?:an? )?contradict(?:ion|s)\b/i
const TRUTH = /^(?:(?:is|must be) (?:also )?(true|false)|holds)\b ?/i

/** A step whose justification is a sentence of its own keeps it. */
const sentencesOf = (line: string): string[] =>
  line.split(/(?<=[.;?!]) (?![([]\w{0,12} ?\d|(?:from|by) [^.,]{1,40}\.?$)/i).reduce<string[]>((parts, part) => {
    const last = parts.at(-1)
    if (last && last.length < MAX_STEP_LENGTH && last.endsWith('.') && BINDING.test(last.slice(-80, -1)))
      parts[parts.length - 1] += ` ${part}`
    else parts.push(part)
    return parts
  }, [])

function formulaIn(text: string, symbols: Symbols): { formula: Formula; reason: string } | undefined {
  const opening = symbols.opening(text)
  if (!opening) return undefined
  const [truth = '', value] = TRUTH.exec(opening.rest) ?? []
  // In "P and Q is false", the words may bind more tightly than the connective.
  if (truth && opening.formula.args.length > 1 && /\b(?:and|or|then)\b/i.test(text)) return undefined
  const reason = opening.rest.slice(truth.length).replace(/^[.;:] ?/, '')
  if (!isJustification(reason)) return undefined
  return { formula: value?.toLowerCase() === 'false' ? node('not', opening.formula) : opening.formula, reason }
}

function said(sentence: string, symbols: Symbols, isPremise: boolean): Said | undefined {
  const heads = [
    ['case', CASE],
    ['assumption', SUPPOSE],
    ['premise', PREMISE],
    ['goal', GOAL],
  ] as const
  const [headed, head] = heads.find(([, pattern]) => pattern.test(sentence)) ?? []
  const text = head ? sentence.replace(head, '').replace(SUPPOSE, '') : sentence
  const cue = [...text.matchAll(CUE)].at(-1)
  const starts = [0, cue && cue.index + cue[0].length, GROUNDS.exec(text)?.[0].length]
  for (const start of starts.filter((at) => at !== undefined)) {
    const lead = text.slice(0, start)
    if (start > 0 && (MENTION.test(lead) || headed === 'case' || headed === 'assumption')) continue
    const found = formulaIn(text.slice(start), symbols)
    if (!found) continue
    const { formula, reason } = found
    const tag = /^\W*(?:(assum\w+|hyp\w*|suppos\w+)|(?:premise|given)(?: ?\d+)?)(?: for \w+)?\W*$/i.exec(reason)
    const role = headed ?? (tag?.[1] ? 'assumption' : tag || isPremise ? 'premise' : 'claim')
    const grounds = /\b(?:from|by|using|applying|combining)\b.*/i.exec(lead)?.[0] ?? ''
    return { role, formula, isDrawn: start > 0 || reason !== '', cites: citationsIn(`${grounds} ${reason}`) }
  }
  return CONTRADICTION.test(sentence)
    ? { role: 'closing', formula: node('true'), isDrawn: false, cites: [] }
    : undefined
}

function stepsIn(lines: string[], from: number, symbols: Symbols): Step[] {
  const steps: Step[] = []
  let [isSupposed, isAside] = [false, false]
  for (let at = 0; at < lines.length && steps.length <= MAX_STEPS; at++) {
    const line = plain(lines[at]!)
      .replace(/\*\*|`|<\/?[a-z]{3,10}>/g, '')
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^(?:[-*•>]|#+) /, '')
      .replace(TABLE_ROW, '$1. $2 ($3)')
    const [numbering = '', isPremise, digits] = NUMBER.exec(line) ?? []
    // An aside runs to the first blank line after its content, or to the next heading.
    if (line.endsWith(':')) isAside = ASIDE.test(line.slice(-200))
    else if (!line && !lines[at - 1]?.trim().endsWith(':')) isAside = false
    const found: Step[] = []
    let isConditional = false
    for (const sentence of sentencesOf(line.slice(numbering.length))) {
      const text = sentence.trim()
      const step =
        text.length > MAX_STEP_LENGTH || !/[\p{L}⊥]/u.test(text)
          ? undefined
          : said(text, symbols, isPremise !== undefined)
      if (step && (!isAside || step.isDrawn || step.role !== 'claim')) {
        // By itself, "Q is false" as often describes a possibility as it makes a claim.
        const isLoose = !step.isDrawn && !digits && /\b(?:true|false)\b/i.test(text)
        found.push({
          ...step,
          line: from + at,
          number: undefined,
          text,
          isSupposed: isSupposed || isConditional || isLoose,
        })
      } else if (
        CASE.test(text) ||
        SUPPOSE.test(text) ||
        /^(?:if|when)\b.*:$|^(?:case|let|otherwise)\b(?!'s| us| me)/i.test(text)
      ) {
        isSupposed = true
      } else isConditional ||= /\b(?:if|when|counter-?\w+|example)\b/i.test(text)
    }
    if (digits && found.length > 0) found.at(-1)!.number = Number(digits)
    steps.push(...found.slice(0, MAX_STEPS + 1))
  }
  return steps
}

/** Thinking is scratch work, and is read only if no step follows it. The list stops soon after `MAX_STEPS`. */
export function readSteps(reply: string, symbols: Symbols): Step[] {
  const linesOf = (text: string): string[] => text.split(/\r\n?|\n/)
  const text = reply.replace(/<answer>[^<]{0,200}<\/answer>/gi, (answer) => answer.replace(/[^\n]/g, ''))
  const end = Math.max(0, text.lastIndexOf('</think>'))
  const thinking = linesOf(text.slice(0, end))
  const stated = stepsIn(linesOf(text.slice(end)), thinking.length, symbols)
  return stated.length > 0 ? stated : stepsIn(thinking, 1, symbols)
}
