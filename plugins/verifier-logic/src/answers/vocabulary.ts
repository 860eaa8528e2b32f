// The words for each answer to each question.
import type { Label } from '../argument/decide.js'
import type { Fallacy } from '../argument/fallacies.js'
import { phrases, type Vocabulary } from './choice.js'

const CANNOT = "(?:cannot|can ?not|can't|unable to|impossible to|not possible to|no way to)"
const EITHER = '(?:true or false|false or true|true or not)'
/** As an answer by itself, and not the "no" of "no cats". */
const alone = (word: string): string => String.raw`${word}(?=\s*(?:$|[.,;:!?()/—–]|or\b|- ))`
const FOLLOWS = '(?:logically |necessarily )?follows?'

export const LABELS: Vocabulary<Label> = [
  [
    'Uncertain',
    phrases(
      `(?:uncertain|unknown|unclear|${CANNOT} (?:be )?(?:determined?|tell|know|say|decided?)|(?:not enough|insufficient) information to \\w+) (?:whether|if) .{0,200}?${EITHER}`,
      `whether .{0,200}? (?:(?:is|remains) (?:uncertain|unknown|undetermined)|${CANNOT} be determined)`,
      `${CANNOT} be (?:determined|proved|proven) (?:to be |as )?(?:either )?${EITHER}`,
      `(?:could|can|may|might) be (?:either )?${EITHER}`,
      'neither (?:\\w+ly )?(?:true nor (?:\\w+ly )?false|proved nor disproved|entailed nor contradicted)',
      `${CANNOT} (?:be )?(?:determined?|tell|known?|decided?)`,
      '(?:not enough|insufficient) (?:information|evidence)',
      'uncertain|unknown|undetermined|indeterminate|inconclusive|neutral',
    ),
  ],
  // "It does not follow" fits both False and Uncertain.
  ['False', phrases('false|disproved|refuted', alone('contradiction'), alone('no'))],
  ['True', phrases('true|entailment|entailed', alone('proved'), alone('yes'), alone('valid'))],
]

export const VALIDITY: Vocabulary<'Valid' | 'Invalid'> = [
  [
    'Invalid',
    phrases(
      `invalid|(?:not|isn't) (?:an? )?(?:\\w+ly )?valid|(?:does not|doesn't) ${FOLLOWS}|fallacious`,
      alone('no'),
      '^false(?=\\W*$)',
    ),
  ],
  ['Valid', phrases(`valid|${FOLLOWS}`, alone('yes'), '^true(?=\\W*$)')],
]

export const CONSISTENCY: Vocabulary<'Consistent' | 'Inconsistent'> = [
  [
    'Inconsistent',
    phrases(
      "inconsistent|unsatisfiable|unsat|contradictory|(?:not|isn't|aren't) (?:consistent|satisfiable)",
      alone('no'),
    ),
  ],
  ['Consistent', phrases('consistent|satisfiable|sat', alone('yes'))],
]

const named = (...forms: string[]): RegExp => phrases(...forms.map((form) => form.replaceAll(' ', '[ _-]')))

export const FALLACY_NAMES: Vocabulary<Fallacy | 'none' | 'non-sequitur'> = [
  ['affirming-the-consequent', named('affirm(?:ing|s|ation of) (?:the )?consequent', 'converse error')],
  ['denying-the-antecedent', named('den(?:ying|ies|ial of) (?:the )?antecedent', 'inverse error')],
  ['affirming-a-disjunct', named('affirm(?:ing|s) (?:a |the )?disjunct')],
  ['denying-a-conjunct', named('den(?:ying|ies) (?:a |the )?conjunct')],
  ['illicit-conversion', named('illicit conversion', 'false conversion')],
  ['quantifier-shift', named('quantifier shift')],
  ['circularity', named('circular(?:ity| reasoning| argument)?', 'beg(?:ging|s) the question', 'petitio principii')],
  ['undistributed-middle', named('undistributed middle')],
  ['illicit-major', named('illicit major')],
  ['illicit-minor', named('illicit minor')],
  ['exclusive-premises', named('exclusive premises', 'two negative premises')],
  ['affirmative-from-negative', named('affirmative (?:conclusion )?from (?:a )?negative')],
  ['existential-fallacy', named('existential fallacy')],
  ['non-sequitur', named('non sequitur')],
  ['none', phrases('no (?:formal )?fallacy', alone('none'), alone('valid'))],
]

export const SOLVABILITY: Vocabulary<'none'> = [
  [
    'none',
    phrases(
      'unsat(?:isfiable)?|not satisfiable|unsolvable|no (?:valid |satisfying |such )?(?:solutions?|assignments?)',
      alone('impossible'),
      alone('none'),
    ),
  ],
]
