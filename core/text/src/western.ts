// Bytes do not say which legacy encoding they are in. Windows-1252 is taken only where no other reads as well.
import iconv from 'iconv-lite'

const WESTERN = ['àâçéèêëîïôùûüœ', 'äöüßé', 'áéíóúñü', 'àáâãçéêíóôõúü', 'àèéìòù', 'åäöé', 'åæøé']
const CENTRAL = ['ąćęłńóśźż', 'áčďéěíňóřšťúůýž', 'áäčďéíľňóôšťúýž', 'áéíóöőúüű', 'ăâîşţ', 'čćđšž']

/** The encodings that can pass for Windows-1252, each with the letters beyond A to Z of its languages. */
const RIVALS = {
  'windows-1250': CENTRAL,
  macintosh: WESTERN,
  'windows-1254': ['çğıİöşüâîû'],
  // Less the Lithuanian ė, which would cast doubt on every Zoë.
  'windows-1257': ['ąčęįšųūž', 'āčēģīķļņšūž', 'äöõüšž'],
}

/** Signs in the places where writers put them. An English contraction counts whole, so that `It’s` outweighs `Itís`. */
const SIGNS = [
  /(?<=\p{L})’(?:s|t|d|m|ll|re|ve)(?!\p{L})|(?<=(?<!\p{L})(?:[cdjlmnostCDJLMNOST]|\p{L}*(?:qu|ll)|un))’/u,
  /(?<=\p{L}{2})—(?=\p{L}{2})|(?<!\p{L})[–—·](?!\p{L})|\xa0/u,
  /(?<!\p{L})(?:[‘“„«¿¡°µ±§]|[£¥•½¼¾](?!\p{L}{2}))|(?<=\d)[ºª]/u,
  /[’”“»…²®™]+(?!\p{L})|(?<!\p{L}{2})[€¢©×÷³](?!\p{L}{2})/u,
]
  .map(({ source }) => source)
  .join('|')

/** Matches signs, and these letters where a word could have them. */
function expected(letters: string): RegExp {
  const capitals = letters.toUpperCase().replace(/[A-Z]/g, '')
  return new RegExp(`${SIGNS}|[${letters}]|(?<!\\p{Ll})[${capitals}](?=\\p{L})|(?<=\\p{Lu})[${capitals}]`, 'gu')
}

/** How much of the text the best of the languages explains. */
const fit = (text: string, languages: string[]): number =>
  Math.max(...languages.map((letters) => text.length - text.replace(expected(letters), '').length))

const beyondAscii = (text: string): number => text.replace(/[^\u0080-\uffff]/g, '').length

/** Another script, read as Windows-1252, gives whole words of accented letters. */
const OTHER_SCRIPT = /[À-ÖØ-öø-ÿ]{4}|(?<!\p{L})[À-ÖØ-öø-ÿ]{2,}(?!\p{L})|\ufffd/u
const MAX_UNEXPLAINED = 0.1

/** Undefined if the bytes are plainly Windows-1252. Otherwise the other encodings that fit, which may be none. */
export function doubtsAbout(bytes: Buffer): string[] | undefined {
  const text = iconv.decode(bytes, 'windows-1252')
  if (OTHER_SCRIPT.test(text)) return []
  const own = Math.max(1, fit(text, WESTERN))
  const rivals = Object.entries(RIVALS)
    .map(([name, languages]) => {
      const reading = iconv.decode(bytes, name)
      return { name, score: reading === text ? 0 : fit(reading, languages) }
    })
    .filter(({ score }) => score >= own)
    .sort((a, b) => b.score - a.score)
  const unexplained = beyondAscii(text.replace(expected(`${WESTERN.join('')}ÿ`), '')) / beyondAscii(text)
  return unexplained <= MAX_UNEXPLAINED && rivals.length === 0 ? undefined : rivals.map(({ name }) => name)
}
