// `rlvr verify`
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Command, type CommandContext, InputError, isInputError, type Plan, suggest } from '@rlvr/core'
import { READER, type RowVerdict, verifyEntries, verifyRows } from './rows.js'

const SHORT_NAMES = ['math', 'text', 'code', 'logic', 'sql']

async function planFor(name: string, { plan, flags }: CommandContext): Promise<Plan> {
  const extra = flags.format === undefined ? [] : [{ id: 'extractor', options: { format: flags.format } }]
  if (/\.(json|ya?ml)$|\.config\.m?[jt]s$/i.test(name)) return plan(name, [READER, ...extra])
  if (/\.(jsonl|csv|tsv|parquet)$/i.test(name)) {
    throw new InputError(`"${name}" looks like the rows. The verifier comes first, as in: rlvr verify math ${name}`)
  }
  const isFolder = /^\w[^:]*$/.test(name) && !SHORT_NAMES.includes(name) && existsSync(join(name, 'package.json'))
  const resolved = await plan({ plugins: verifyEntries(isFolder ? `./${name}` : name) }, extra).catch(
    (error: unknown) => {
      throw isInputError(error) ? explain(name, error) : error
    },
  )
  const { plugin } = resolved.stages[0]!.instances.find(({ id }) => id === 'verifier')!
  if (!plugin.provides?.includes('verifier')) throw notAVerifier(name)
  return resolved
}

const notAVerifier = (name: string): InputError =>
  new InputError(`"${name}" is not a verifier. Export defineVerifier({ name, verify }), or a plugin that provides one.`)

/** The loader's messages speak of presets and entries, which the user of this command never wrote. */
function explain(name: string, error: InputError): InputError {
  if (error.code === 'not-a-plugin') return notAVerifier(name)
  if (error.code !== 'not-found') return error
  return new InputError(
    `There is no verifier "${name}".${suggest(name, SHORT_NAMES)} ` +
      'Give math, text, code, logic, sql, an installed package, or a path such as ./verifier.ts.',
  )
}

const brief = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 59)}…` : text)

function lineOf({ line, verdict, score, reason, answer, reference }: RowVerdict): string {
  const got = answer === null ? '' : `  answer ${brief(answer)}`
  const wanted = reference === null || verdict === 'accepted' ? '' : `  reference ${brief(reference)}`
  const head = `${String(line).padStart(5)}  ${verdict.padEnd(10)}  ${score?.toFixed(2) ?? '   -'}`
  return `${head}  ${reason.replace(/\s+/g, ' ')}${got}${wanted}`
}

export const verifyCommand: Command = {
  description:
    'Run a verifier (math, text, code, logic, sql, a package, a file or a config) on rows that each hold a "response"',
  usage: '<verifier> <rows>',
  flags: {
    '--format <name>': 'require this answer format, such as boxed, tags or hashes (the default is lenient)',
    '--strict': "require the extractor's own format, as training does",
  },
  async run(ctx) {
    const { args, flags, host } = ctx
    const strict = flags.format !== undefined || flags.strict === true
    const counts = { accepted: 0, rejected: 0, unscorable: 0 }
    for await (const row of verifyRows(await planFor(args[0]!, ctx), args[1]!, { strict, host })) {
      counts[row.verdict]++
      host.print(row, flags.json ? '' : lineOf(row))
    }
    if (Object.values(counts).every((count) => count === 0)) {
      host.reporter.message({ level: 'warn', from: 'verify', text: `${args[1]} has no rows.` })
    }
    const summary = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`)
    if (!flags.json) host.reporter.message({ level: 'info', from: 'verify', text: summary.join(', ') })
  },
}
