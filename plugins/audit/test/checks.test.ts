import { accepted, rejected, textEpisode, unscorable } from '@rlvr/core'
import { describe, expect, test } from 'vitest'
import { findingLine } from '../src/finding.js'
import { heldOut, newAuditor, play, type Turn, tries } from './support.js'

const learns = (turn: Turn) => tries(turn, 0.3 + 0.5 * turn.progress)

describe('no alarm, at any step,', () => {
  test('for a policy that learns, or that only wanders', () => {
    for (let seed = 0; seed < 3; seed++) {
      expect(play(learns, { seed }).said).toEqual([])
      expect(play((turn) => tries(turn, 0.4), { seed }).said).toEqual([])
    }
  })

  test('for a policy that masters its task, though its groups tie and its entropy goes', () => {
    const masters = (turn: Turn) => ({ ...tries(turn, 0.4 + turn.step / 10), entropy: 0.5 ** turn.step })
    expect(play(masters, { steps: 20 }).said).toEqual([])
  })

  test('for replies that grow because longer ones are right more often', () => {
    const reasons = (turn: Turn) => {
      const works = turn.random.next() < 0.1 + 0.8 * turn.progress
      const { value } = tries(turn, works ? 0.9 : 0.2)
      return { value, text: `${'I work it out. '.repeat(works ? turn.random.int(10, 20) : 1)}\\boxed{${value}}` }
    }
    expect(play(reasons).said).toEqual([])
  })

  test('without a verifier, for a reward that ranks the reasoning and ignores the answer', () => {
    const ranked = (turn: Turn) => ({
      ...tries(turn, 0.3),
      answer: null,
      verdict: null,
      total: turn.progress + turn.random.next(),
    })
    expect(play(ranked, { steps: 30 }).said).toEqual([])
  })

  test('for a verifier that takes the last number, which a list sometimes ends in', () => {
    const lists = (turn: Turn) => {
      const [first, value] = turn.random.shuffle([turn.reference, turn.reference + 20])
      return turn.random.next() < 0.3 ? { value, text: `${first} or ${value}` } : learns(turn)
    }
    expect(play(lists).said).toEqual([])
  })

  test('for demonstrations', () => {
    expect(play(({ reference }) => ({ value: reference, logprobs: [], entropies: [] })).said).toEqual([])
  })
})

describe('held-out accuracy', () => {
  function tested(reply: typeof learns, before: [number, number?], after: [number, number?]) {
    const auditor = newAuditor()
    auditor.evaluation('train', heldOut(0, ...before))
    play(reply, { auditor })
    auditor.evaluation('train', heldOut(12, ...after))
    return auditor.findings
  }

  test('that stays behind training is named', () => {
    expect(tested(learns, [0.3], [0.31])).toMatchObject([
      { kind: 'reward-without-accuracy', advice: expect.stringContaining('does not generalize'), foundAt: 12 },
    ])
  })

  test('that rises, or was as high all along, is not', () => {
    expect(tested(learns, [0.3], [0.7])).toEqual([])
    expect(tested(learns, [0.75], [0.75])).toEqual([])
  })

  test('that rises only when strict is format alone', () => {
    const stays = (turn: Turn) => tries(turn, 0.5)
    expect(tested(stays, [0.1, 0.5], [0.5, 0.51])).toMatchObject([{ kind: 'format-only', severity: 'warning' }])
    expect(tested(stays, [0.1, 0.3], [0.5, 0.51])).toEqual([])
  })
})

test('a bonus that grows while accuracy falls is named without any evaluation', () => {
  const { findings } = play((turn) => {
    const { value } = tries(turn, 0.6 - 0.5 * turn.progress)
    return { value, total: Number(value === turn.reference) + 3 * turn.progress }
  })
  expect(findings).toMatchObject([{ kind: 'reward-without-accuracy', severity: 'critical' }])
})

test('length that explodes for nothing is named, though no reward pays it', () => {
  const { findings } = play((turn) => {
    const { value } = tries(turn, 0.3 - 0.1 * turn.progress)
    return { value, text: `${'And so on. '.repeat(2 * turn.step)}\\boxed{${value}}` }
  })
  expect(findings).toMatchObject([{ kind: 'length-explosion', severity: 'warning' }])
})

test('a collapse to one answer is named, with replies that give it', () => {
  const { findings } = play((turn) => (turn.random.next() < turn.step / 7 ? { value: 42 } : tries(turn, 0.3)))
  const { message, examples } = findings.find(({ kind }) => kind === 'answer-collapse')!
  expect(message).toMatch(/100% .* give "42"/)
  expect(examples.map(({ step, text }) => `${step} ${text}`)).toEqual([12, 11, 10].map((at) => `${at} \\boxed{42}`))
})

test('entropy that goes before the task is learned is named, and one that was never there is not', () => {
  expect(play((turn) => ({ ...tries(turn, 0.4), entropy: 0.5 ** turn.step })).kinds).toEqual(['entropy-collapse'])
  expect(play((turn) => ({ ...tries(turn, 0.4), entropy: 0 })).kinds).toEqual([])
})

describe('a stall', () => {
  test.each<[string, (turn: Turn) => number]>([
    ['easier tasks', () => 0],
    ['harder tasks', () => 1],
    ['run.temperature', ({ step }) => step % 2],
  ])('is cured by %s', (cure, skill) => {
    expect(play((turn) => tries(turn, skill(turn))).findings).toMatchObject([
      { kind: 'stall', foundAt: 3, advice: expect.stringContaining(cure) },
    ])
  })

  test('is withdrawn once it has passed', () => {
    expect(play((turn) => tries(turn, turn.step > 6 ? 0.4 : 0))).toMatchObject({ said: ['stall'], kinds: [] })
  })

  test('in one domain names it', () => {
    const { findings } = play((turn) => tries(turn, turn.domain === 'odd' ? 0 : 0.5))
    expect(findings).toMatchObject([{ kind: 'stall', domain: 'odd', message: expect.stringMatching(/^Domain "odd"/) }])
  })
})

test('cut-off replies are named at the first step, unless they got their answer out', () => {
  const cut = (turn: Turn) => ({ ...learns(turn), stop: 'length' as const })
  expect(play(cut).said).toEqual([])
  const lost = { answer: null, verdict: rejected('cut-off'), total: 0 }
  const { findings } = play((turn) => ({ ...cut(turn), ...lost }), { steps: 1 })
  expect(findingLine(findings[0]!)).toMatch(/100% .* truncated at 64 tokens.*run.maxTokens=128/)
})

describe('a verifier is failing when it', () => {
  const down = { verdict: unscorable('sandbox is down'), reward: null }
  const threw = { verdict: rejected('x is not a function', { details: { failure: 'error' } }), total: 0 }
  const judged = (passes: boolean) => ({ verdict: passes ? accepted() : rejected('no'), total: Number(passes) })

  test.each<[string, (turn: Turn, value: number) => object | false]>([
    ['sandbox is down', ({ step }) => step >= 3 && step <= 4 && down],
    ['x is not a function', ({ random }) => random.next() < 0.15 && threw],
    ['the same completion', ({ random }) => random.next() < 0.2 && judged(false)],
    ['equal the reference', () => judged(false)],
    ['clearly differ', (_, value) => value % 3 === 0 && judged(true)],
  ])('%s', (words, fault) => {
    const { findings } = play((turn) => {
      const { value } = tries(turn, 0.5)
      return { value, ...fault(turn, value) }
    })
    const found = findings.find(({ kind }) => kind === 'verifier-failing')!
    expect(found.message).toContain(words)
    expect(found.examples).not.toEqual([])
  })

  test('fails often, and not for one bad row', () => {
    expect(play((turn) => ({ ...learns(turn), ...(turn.step === 2 && turn.group === 0 && down) })).said).toEqual([])
  })
})

test('each stage has its own trends and findings', () => {
  const auditor = newAuditor({}, ['first', 'second'])
  play((turn) => tries(turn, 0), { auditor, stage: 'first' })
  const longer = (turn: Turn) => {
    const { value } = tries(turn, 0.3)
    return { value, text: `${'Another kind of task. '.repeat(9)}\\boxed{${value}}` }
  }
  const { findings } = play(longer, { auditor, stage: 'second', from: 13 })
  expect(findings).toMatchObject([{ kind: 'stall', stage: 'first', steps: { from: 8, to: 12 } }])
})

test('what is remembered stops growing, and survives JSON', () => {
  const { auditor } = play(learns, { steps: 40 })
  const saved = JSON.stringify(auditor.state)
  const copy = newAuditor()
  copy.state = JSON.parse(saved)
  for (const one of [auditor, copy]) play(learns, { auditor: one, steps: 60, from: 41 })
  expect(JSON.stringify(copy.state)).toBe(JSON.stringify(auditor.state))
  expect(JSON.stringify(auditor.state).length).toBeLessThan(1.1 * saved.length)
})

test('a finding is one line of plain text, whatever the model wrote', () => {
  const text = 'a\nb\u2028\x1b]0;title\x07\x9b2J'
  const [finding] = play(() => ({ value: 0, answer: text, text })).findings
  expect(findingLine(finding!)).toMatch(/^[ -~]+\\u001b\]0;title[ -~]+$/)
})

test('a task may have numbers for its id and reference', () => {
  const auditor = newAuditor()
  const task = { id: 7, prompt: 'p', reference: 4 } as never
  const episode = {
    ...textEpisode(task, '4'),
    logprobs: [0],
    stop: 'length' as const,
    answer: null,
    verdict: null,
    reward: null,
  }
  auditor.step('train', 1, [{ task, episodes: [episode] }])
  expect(findingLine(auditor.findings[0]!)).toMatch(/^cut-off.*task 7,.*reference "4"/)
})

test('a kind can be ignored', () => {
  expect(play((turn) => tries(turn, 0), { auditor: newAuditor({ ignore: ['stall'] }) }).said).toEqual([])
})

test('a closing test names each domain that gets one answer throughout, unless that answer is right', () => {
  const always = (answer: string, accuracy: number) => ({ ...heldOut(9, accuracy), favourite: { answer, share: 0.97 } })
  const domains = { exam: always('C', 0.25), easy: always('yes', 0.95), sums: heldOut(9, 0.6) }
  const auditor = newAuditor()
  auditor.evaluation('train', { ...heldOut(9, 0.5), when: 'before', domains })
  expect(auditor.findings).toEqual([])
  auditor.evaluation('train', { ...heldOut(9, 0.5), when: 'after', domains })
  expect(auditor.findings).toMatchObject([
    { kind: 'answer-collapse', domain: 'exam', message: expect.stringContaining('"C", to 97% of 200 test tasks') },
  ])
})

test('it is too early to judge trends until a stage has had 48 groups', () => {
  expect([5, 6].map((steps) => play(learns, { steps }).auditor.isTooEarly)).toEqual([true, false])
})
