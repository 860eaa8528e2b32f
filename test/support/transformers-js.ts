// transformers.js in Node and in Chromium. It takes 500 MB, so it is installed on first use, outside the workspace.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import type { Page } from 'playwright-core'
import { onTestFinished } from 'vitest'
import { cacheFolder } from '../../scripts/python.js'
import { root } from '../../scripts/workspace.js'
import { launchChromium } from './chromium.js'
import { scratch } from './scratch.js'

const EXAMPLE = join(root, 'docs/examples/browser')
const APP = join(root, 'test/support/transformers-js-app.js')

const MANIFESTS = {
  current: readFileSync(join(EXAMPLE, 'package.json'), 'utf8'),
  previous: JSON.stringify({ dependencies: { '@huggingface/transformers': '3.8.0' } }),
}
export type Version = keyof typeof MANIFESTS

/** The folder `node_modules` that has it. The current version is the example page's. */
export function ensureTransformersJs(version: Version = 'current'): string {
  const cwd = cacheFolder(`transformers-js-${version}`)
  const stamp = join(cwd, 'installed.json')
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== MANIFESTS[version]) {
    mkdirSync(cwd, { recursive: true })
    writeFileSync(join(cwd, 'package.json'), MANIFESTS[version])
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd, stdio: ['ignore', 2, 2] })
    writeFileSync(stamp, MANIFESTS[version])
  }
  return join(cwd, 'node_modules')
}

/** A module's stdout. Its ONNX Runtime is not ours, so it cannot share a process. */
export async function runWithTransformersJs(code: string, cwd: string, version?: Version): Promise<string> {
  const project = scratch()
  symlinkSync(ensureTransformersJs(version), join(project, 'node_modules'))
  writeFileSync(join(project, 'app.mjs'), code)
  return (await promisify(execFile)(process.execPath, [join(project, 'app.mjs')], { cwd })).stdout
}

export interface Asking {
  questions: string[]
  batch?: number
  loading?: object
  options?: object
}

export interface Answers {
  ids: number[][]
  texts: string[]
  dtype: string
}

export async function askInNode(folder: string, asking: Asking, version?: Version): Promise<Answers> {
  const code = `import * as library from '@huggingface/transformers'
    import { ask } from '${pathToFileURL(APP)}'
    library.env.allowRemoteModels = false
    console.log(JSON.stringify(await ask(library, ${JSON.stringify({ folder, ...asking })})))`
  return JSON.parse((await runWithTransformersJs(code, root, version)).trim().split('\n').at(-1)!)
}

export interface Example {
  page: Page
  url: string
  /** What the page or its worker tried to fetch from another server. None of it was sent. */
  elsewhere: string[]
}

/** The example page, set up as the manual says, with an export as its model. The page is not opened yet. */
export async function servedExample(chromium: string, model?: string): Promise<Example> {
  const cwd = scratch()
  cpSync(EXAMPLE, cwd, { recursive: true })
  cpSync(APP, join(cwd, 'app.js'))
  symlinkSync(ensureTransformersJs(), join(cwd, 'node_modules'))
  if (model) symlinkSync(model, join(cwd, 'model'))
  const server = spawn(process.execPath, ['serve.js'], { cwd, env: { ...process.env, PORT: '0' } })
  onTestFinished(() => void server.kill())
  const url = String(await once(server.stdout, 'data')).trim()
  const browser = await launchChromium(chromium)
  onTestFinished(() => browser.close())
  const [page, elsewhere] = [await browser.newPage(), [] as string[]]
  await page.context().route(
    ({ href }) => !href.startsWith(url),
    (route) => {
      elsewhere.push(route.request().url())
      return route.abort()
    },
  )
  page.setDefaultTimeout(300_000)
  return { page, url, elsewhere }
}

export async function askInChromium({ page, url }: Example, asking: Asking): Promise<Answers> {
  // Any document of the server will do, and the example's own would load the model a second time.
  await page.goto(`${url}package.json`)
  return page.evaluate(`(async () => {
    const library = await import('/node_modules/@huggingface/transformers/dist/transformers.min.js')
    const runtime = '/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.asyncify'
    Object.assign(library.env, { allowLocalModels: true, allowRemoteModels: false, useBrowserCache: false })
    library.env.backends.onnx.wasm.wasmPaths = { mjs: runtime + '.mjs', wasm: runtime + '.wasm' }
    return (await import('/app.js')).ask(library, ${JSON.stringify({ folder: '/model/', ...asking })})
  })()`)
}

/** Types a question into the open example page, and gives what it shows in the end. */
export async function askThePage({ page }: Example, question: string): Promise<{ text: string; status: string }> {
  await page.getByLabel('Question').fill(question)
  await page.getByRole('button').click()
  await page.locator('button:enabled').waitFor()
  return { text: (await page.locator('output').textContent())!, status: await page.locator('#status').innerText() }
}
