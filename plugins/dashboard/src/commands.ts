import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Command, InputError, messageOf } from '@rlvr/core'
import { isRun, replaceText } from '@rlvr/run'
import { DEFAULT_MEGABYTES, renderReport } from './report.js'
import { serve } from './server.js'

export const EXPOSED =
  'The dashboard has no password: whoever can reach this machine can read the prompts and completions.'

const numberIn = (flag: unknown): number | undefined =>
  flag === undefined ? undefined : String(flag).trim() === '' ? Number.NaN : Number(flag)

export const ui: Command = {
  description: 'Show a run, or a folder of runs, in the browser',
  usage: '[runs]',
  flags: {
    '--port <n>': 'the port (default: the first free one from 7587)',
    '--host <address>': 'the address to listen on (default: 127.0.0.1)',
  },
  async run({ args: [runs], flags, host, plan }) {
    const folder = runs ?? (!existsSync('runs') && isRun('.') ? '.' : 'runs')
    const address = { port: numberIn(flags.port), host: (flags.host as string) || undefined }
    const dashboard = await serve(folder, address, { plan, host })
    if (dashboard.exposed) host.reporter.message({ level: 'warn', from: 'dashboard', text: EXPOSED })
    const { url } = dashboard
    host.print({ type: 'dashboard', url, folder: resolve(folder) }, `Showing ${folder} at ${url} (Ctrl-C stops)`)
    if (!host.signal.aborted) await once(host.signal, 'abort')
    await dashboard.close()
  },
}

export const report: Command = {
  description: 'Write a run as one HTML file',
  usage: '<run>',
  flags: {
    '--out <file>': "where to write it (default: report.html in the run's folder)",
    '--megabytes <n>': `about how much of the rollouts, and of the held-out tasks, it may hold (default: ${DEFAULT_MEGABYTES})`,
  },
  async run({ args: [run], flags, host }) {
    const path = String(flags.out ?? join(run!, 'report.html'))
    // An older report may be replaced. The name guards every other kind of file.
    if (!/\.html?$/i.test(path)) throw new InputError(`--out must name an .html file, and "${path}" does not.`)
    const html = renderReport(run!, { megabytes: numberIn(flags.megabytes) })
    try {
      // A link that came with the run is replaced, and not followed.
      await replaceText(path, html)
    } catch (error) {
      throw new InputError(`${path} cannot be written (${messageOf(error)}). Choose another --out.`)
    }
    host.print({ type: 'report', path: resolve(path), bytes: Buffer.byteLength(html) }, `Wrote ${path}`)
  },
}
