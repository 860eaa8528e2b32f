// What a step says that it rests on, as in "(1, 2, modus ponens)" or "from premise 3 and steps 4-6".

export interface Citation {
  /** `any` is a bare number, which may mean a premise or a line of the reply. */
  of: 'premise' | 'step' | 'any' | 'conclusion'
  first: number
  last: number
}

const RULE = String.raw`(?:premise|given|assum|hyp)\w*(?! [a-z])|(?:modus|universal|existential|contrapos|disjunctive|simplif|conjunction|de morgan)\w*|(?:MP|MT|DS|HS|UI|UG|EI|EG|DN|CP|RAA)`
const OPENING = new RegExp(
  String.raw`^(?:[([]|[-–—#] ?\w|\/\/|,? ?(?:by|from|because|since|via|using|follows|${RULE})\b|\d+(?:, ?\d+)*(?:,? (?:${RULE}).*)?\.?$)`,
  'i',
)
const DOUBT =
  /\?|\b(?:unknown|uncertain|undetermined|invalid|wrong|false|maybe|possibl[ey]|goal|to (?:prove|show|check)|cannot|not (?:\w+ed|known|derivable|follow|valid|given))\b/i

/** Whether the text after a formula only gives its grounds. */
export const isJustification = (text: string): boolean => text === '' || (OPENING.test(text) && !DOUBT.test(text))

export function citationsIn(text: string): Citation[] {
  const cites: Citation[] = []
  let of: Citation['of'] = 'any'
  const pattern = /\b(?:(premises? ?\(?|P)|(steps? ?\(?|lines? ?\(?|S))?(\d{1,3})(?: ?[-–] ?[PS]?(\d{1,3}))?\b/gi
  for (const [, premise, step, first, last = first] of text.matchAll(pattern)) {
    // "premises 1 and 2" carries over to the next number, and "P1, 3" does not.
    const word = premise ?? step
    const kind: Citation['of'] = premise ? 'premise' : step ? 'step' : of
    if (word) of = /^\w+s\b/i.test(word) ? kind : 'any'
    cites.push({ of: kind, first: Number(first), last: Math.max(Number(first), Number(last)) })
  }
  if (/\b(?:from|by|using) (?:the )?conclusion\b/i.test(text)) cites.push({ of: 'conclusion', first: 0, last: 0 })
  return cites
}
