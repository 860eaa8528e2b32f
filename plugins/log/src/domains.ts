// The closing table of a run whose tasks have several domains.
import { ACCURACIES, excerpt, figure, percent, STYLES, type Summary, table } from '@rlvr/run'

/** A column such as a subject may give hundreds. */
const MAX_DOMAINS = 30

/** A table of strict accuracy, and one of lenient accuracy if that differs anywhere. */
export function domainTables({ before, after, stages = [after] }: Summary['eval']): string[][] {
  const domains = Object.entries(after.domains ?? {})
  if (domains.length < 2 || after.strict === null) return []
  // A stage that ended before the last "before" was tested on other tasks.
  const paired = stages.filter(
    ({ stage, step = 0 }) => stage === before.stage || step > (before.step ?? -1) || stage === after.stage,
  )
  const columns = [before, ...paired]
  const titles = [
    'before',
    ...paired.map(({ stage = '' }) => (stages.length > 1 ? `after ${excerpt(stage, 16)}` : 'after')),
  ]
  const differs = columns
    .flatMap((column) => Object.values(column.domains ?? {}))
    .some((one) => one.strict !== one.lenient)
  const hidden = domains.length - MAX_DOMAINS

  return ACCURACIES.slice(0, differs ? 2 : 1).map((kind) => {
    const rows = domains
      .slice(0, MAX_DOMAINS)
      .map(([domain, scores]) => [
        excerpt(domain, 24),
        String(scores.n),
        ...columns.map(({ domains }) => figure(domains?.[domain], kind)),
        figure(scores, `${kind}Gain`, STYLES.share.gain),
        percent(scores.constant?.score),
      ])
    return [
      `By domain, ${kind}, with 95% intervals:`,
      ...table([['', 'tasks', ...titles, 'paired gain', 'best constant'], ...rows]),
      ...(hidden > 0 ? [`  and ${hidden} more in summary.json`] : []),
    ]
  })
}
