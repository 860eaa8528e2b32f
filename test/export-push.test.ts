// `rlvr export --push`, against a server on this machine.
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { contentsOf, exportHere } from './support/exporting.js'
import { tinyAdapter, tinyModel } from './support/models.js'
import { scratch } from './support/scratch.js'
import { TOKEN, uploadHub } from './support/upload-hub.js'

const model = tinyModel()
const pushAsItIs = (folder: string, push: string, flags = {}) => exportHere(folder, { out: undefined, push, ...flags })

test('an export goes to a new private repository, and to a public or used one only by consent', async () => {
  const hub = await uploadHub()
  const { out, record } = await exportHere(tinyAdapter(), { model, merged: true, push: 'me/tiny' })
  const own = contentsOf(out)
  expect(record.pushed).toEqual({ url: `${hub.url}/me/tiny`, public: false })
  expect(hub.repos['me/tiny']).toEqual({
    private: true,
    commits: 1,
    files: { ...own, '.gitattributes': expect.anything() },
  })
  const stored = hub.requests.filter(({ path }) => path.startsWith('/storage/'))
  expect(stored.length).toBeGreaterThan(2)
  expect(stored.filter(({ headers }) => headers.authorization)).toEqual([])

  writeFileSync(join(out, '.env'), 'mine')
  const old = { 'model.gguf': Buffer.from('old') }
  hub.repos['me/open'] = { private: false, commits: 0, files: { ...old } }
  await expect(pushAsItIs(out, 'me/open', { overwrite: true })).rejects.toThrow(/is public.*--public/)
  await expect(pushAsItIs(out, 'me/open', { public: true })).rejects.toThrow(/holds model.gguf.*--overwrite/)
  expect(hub.repos['me/open'].files).toEqual(old)
  await pushAsItIs(out, 'me/open', { public: true, overwrite: true })
  expect(hub.repos['me/open'].files).toEqual(own)
  expect((await pushAsItIs(out, 'me/new', { public: true })).text).toMatch(/which is public/)
  expect(hub.repos['me/new']!.private).toBe(false)

  rmSync(join(out, 'README.md'))
  symlinkSync(join(out, '.env'), join(out, 'README.md'))
  await expect(pushAsItIs(out, 'me/linked')).rejects.toThrow(/"README.md", which is not a regular file/)
  const manifest = JSON.parse(String(own['rlvr.json']))
  writeFileSync(join(out, 'rlvr.json'), JSON.stringify({ ...manifest, files: ['../out/config.json'] }))
  await expect(pushAsItIs(out, 'me/linked')).rejects.toThrow(/not a regular file/)
  expect(hub.repos['me/linked']).toBeUndefined()
})

test('without --out, the export stays only if the upload fails, and can be pushed again', async () => {
  const [hub, temporary] = [await uploadHub(), scratch()]
  vi.stubEnv('TMPDIR', temporary)
  const exports = () => readdirSync(temporary).filter((name) => name.startsWith('rlvr-export-'))
  hub.failing = /storage/
  const { message } = await pushAsItIs(tinyAdapter(), 'me/tiny', { model }).catch((error) => error)
  const kept = join(temporary, exports()[0]!)
  expect(message).toMatch(/Out of order/)
  expect(message).toContain(`To push it again: rlvr export ${kept} --push me/tiny`)
  expect(hub.repos['me/tiny']!.commits).toBe(0)

  hub.failing = undefined
  await pushAsItIs(kept, 'me/tiny')
  // PEFT needs the base model's folder here, and the Hub must not learn it.
  expect(readFileSync(join(kept, 'adapter_config.json'), 'utf8')).toContain(model)
  const { files } = hub.repos['me/tiny']!
  expect(JSON.parse(String(files['adapter_config.json']))).toMatchObject({ base_model_name_or_path: null, r: 4 })
  expect(Object.values(files).join()).not.toContain(model)

  await pushAsItIs(tinyAdapter(), 'me/other', { model })
  expect(hub.repos['me/other']!.files).toEqual(files)
  expect(exports()).toHaveLength(1)
})

test.for<[string, Record<string, string>, RegExp]>([
  ['tiny', {}, /Use OWNER\/NAME/],
  ['me/../tiny', {}, /Use OWNER\/NAME/],
  ['me/tiny', { HF_TOKEN: '' }, /Set HF_TOKEN/],
  ['me/tiny', { HF_TOKEN: 'nonsense' }, /HF_TOKEN must start with "hf_"/],
  ['me/tiny', { HF_TOKEN: `${TOKEN}0` }, /Bearer \[secret\].*token in HF_TOKEN may write/],
  ['me/tiny', { HF_HUB_OFFLINE: '1' }, /HF_HUB_OFFLINE is set/],
])('%s with %j is refused before any work', async ([push, env, message]) => {
  const [hub, out] = [await uploadHub(), join(scratch(), 'out')]
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  await expect(exportHere(tinyAdapter(), { model, push, out })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
  expect([existsSync(out), hub.repos]).toEqual([false, {}])
})

test('the upload follows HTTP_PROXY', async () => {
  const [hub, proxy] = [await uploadHub(), await uploadHub()]
  vi.stubEnv('HF_ENDPOINT', hub.url)
  vi.stubEnv('HTTP_PROXY', proxy.url)
  await pushAsItIs(tinyAdapter(), 'me/tiny', { model })
  expect(hub.requests).toEqual([])
  expect(proxy.requests[0]!.headers.host).toBe(new URL(hub.url).host)
  expect(proxy.repos['me/tiny']!.commits).toBe(1)
})
