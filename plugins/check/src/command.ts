import { readdirSync } from 'node:fs'
import { type Command, InputError } from '@rlvr/core'
import { checkPlan, DEFAULT_BUDGET } from './check.js'
import { count, type Finding } from './finding.js'

const DEFAULT_PRESET = 'r1-zero'
const ORDER = { info: 0, warning: 1, error: 2 }

function positive(name: string, flag: string | boolean | undefined): number | undefined {
  if (flag === undefined || Number(flag) > 0) return flag === undefined ? flag : Number(flag)
  throw new InputError(`--${name} must be a number above 0, not "${flag}".`)
}

function show({ check, severity, message, cure, stage }: Finding): string {
  const title = `${severity === 'info' ? '' : `${severity.toUpperCase()}: `}${check}${stage ? ` (stage "${stage}")` : ''}`
  return `${[title, message, ...(cure ? [`Fix: ${cure}`] : [])].join('\n').replaceAll('\n', '\n  ')}\n`
}

export const checkCommand: Command = {
  description: 'Find what would go wrong, before training',
  usage: '[config|preset]',
  runFlags: true,
  recipe: true,
  flags: {
    '--strict': 'exit with 1 if there is an error or a warning',
    '--tokens <n>': `the most tokens to sample (default: ${DEFAULT_BUDGET.tokens})`,
    '--seconds <n>': 'stop after about this long, and say what could not be checked',
  },
  async run({ args, flags, host, plan }) {
    const options = { tokens: positive('tokens', flags.tokens), seconds: positive('seconds', flags.seconds) }
    const hasConfig = readdirSync('.').some((name) => /^rlvr\.config\.([cm]?[jt]s|json|ya?ml)$/.test(name))
    // With data and no config, the plan is the recipe that `rlvr train` would make.
    const target = args[0] ?? (hasConfig || flags.data !== undefined ? undefined : DEFAULT_PRESET)
    const findings = await checkPlan(await plan(target), options, host)
    // The gravest come last, where the eye is when the command ends.
    for (const finding of findings.toSorted((a, b) => ORDER[a.severity] - ORDER[b.severity]))
      host.print(finding, show(finding))
    const [errors, warnings] = (['error', 'warning'] as const).map(
      (level) => findings.filter(({ severity }) => severity === level).length,
    ) as [number, number]
    const text =
      errors + warnings > 0
        ? `Found ${count(errors, 'error')} and ${count(warnings, 'warning')}.`
        : 'Found nothing wrong.'
    host.reporter.message({ level: 'info', from: 'check', text })
    return flags.strict && errors + warnings > 0 ? 1 : 0
  },
}
