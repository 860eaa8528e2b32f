import type { RunUpdate } from '../../src/protocol.js'
import { Empty } from '../parts/bits.js'
import { FindingCard, silenceOf } from '../parts/finding.js'

export function Audit({ run: { id, audit } }: { run: RunUpdate }) {
  if (!audit) {
    return (
      <Empty title="This run has not been audited">
        It was trained without the audit plugin. <code>rlvr audit RUN</code> checks it now, and prints the findings.
      </Empty>
    )
  }
  const { findings, tooEarly } = audit
  if (findings.length === 0) {
    return (
      <Empty title={silenceOf(audit)}>
        {tooEarly && 'It has no findings, but a trend needs more sampled groups than this run has had. '}
        It looks for reward without accuracy, gains in format alone, length explosion, collapse, hedged answers, stalls
        and a failing verifier. It cannot see every flaw, so read some rollouts too.
      </Empty>
    )
  }
  return findings.map((finding, at) => <FindingCard key={at} run={id} finding={finding} />)
}
