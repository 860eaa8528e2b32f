import { accepted, defineVerifier, rejected, unscorable } from '@rlvr/core'

/** A number as a numerator and a denominator. */
function readNumber(text: string): [bigint, bigint] | undefined {
  if (text.length > 200) return undefined
  const plain = text
    .replace(/\\[dt]?frac\{(\d+)\}\{(\d+)\}/, '$1/$2')
    .replace(/\\text\{[a-z ]*\}|\\?[$%]|\*\*/g, '')
    .replace(/(?<=\d)(?:,|\{,\})(?=\d{3}(?!\d))/g, '')
  const match = /^(-?\d+)(?:\.(\d*))?(?:\/([1-9]\d*))?(?: [a-z ]+)?$/.exec(plain.trim())
  if (!match) return undefined
  const [, whole = '', decimals = '', below = '1'] = match
  return [BigInt(whole + decimals), 10n ** BigInt(decimals.length) * BigInt(below)]
}

export default defineVerifier({
  name: '@rlvr/plugin-verifier-math',
  bounded: true,
  verify({ answer, task }) {
    const want = readNumber((task.reference ?? '').split('####').at(-1)!)
    if (!want) return unscorable('bad-reference')
    const got = readNumber(answer)
    if (!got) return rejected('unreadable')
    return got[0] * want[1] === want[0] * got[1] ? accepted('exact') : rejected('mismatch')
  },
})
