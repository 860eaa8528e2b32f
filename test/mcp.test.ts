// env-tools with real MCP servers.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler } from '@modelcontextprotocol/server'
import { use } from '@rlvr/core'
import environment, { calculator, mcp } from '@rlvr/plugin-env-tools'
import math from '@rlvr/plugin-verifier-math'
import { expect, onTestFinished, test } from 'vitest'
import { isHarmless } from '../core/stored-config/src/strangers.js'
import { root } from '../scripts/workspace.js'
import { tallyServer } from './support/mcp-server.js'
import { play } from './support/play.js'
import { scratch } from './support/scratch.js'

const add = (n: number): string => `<tally_add>{"n": ${n}}</tally_add>`

const playWith = (server: object, script: string[], groupSize = 1, tools = ['tally']) =>
  play(
    [
      calculator,
      use(mcp, { id: 'tally', options: server }),
      use(environment, { id: 'environment', options: { tools, timeout: 5 } }),
      math,
    ],
    { reference: '3' },
    script,
    { groupSize },
  )

function onStdio() {
  const folder = scratch()
  const command = [process.execPath, join(root, 'test/support/mcp-server.js'), folder]
  return { command, pids: () => readdirSync(folder).map(Number) }
}

async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1')
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
}

async function withSessions() {
  const sessions = new Map<string, NodeStreamableHTTPServerTransport>()
  const url = await listen(async (request, response) => {
    if (request.headers.authorization !== 'Bearer key') return response.writeHead(403).end()
    const id = request.headers['mcp-session-id'] as string | undefined
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end()
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    })
    await tallyServer().connect(transport)
    return transport.handleRequest(request, response)
  })
  return { options: { url, headers: { authorization: 'Bearer key' } }, sessions }
}

/** Two episodes each add 1 and then 2. */
const TWICE = [add(1), add(1), add(2), add(2), '3', '3']
const resultsOf = ({ episodes }: Awaited<ReturnType<typeof play>>) =>
  episodes.map(({ turns }) => turns!.flatMap(({ observation }) => observation?.replace(/<\/?result>/g, '') ?? []))

test('on stdio, each episode has a process of its own, which ends with it', async () => {
  const { command, pids } = onStdio()
  const played = await playWith({ command }, TWICE, 2)
  expect(resultsOf(played)).toEqual([
    ['1', '3'],
    ['1', '3'],
  ])
  expect(played.prompt).toContain('Keep a tally.')
  expect(played.prompt).toContain('<tally_add>{"n": number}</tally_add>: Adds.')
  expect(played.verdict.verdict).toBe('accepted')
  expect(pids()).toHaveLength(3)
  for (const pid of pids()) expect(() => process.kill(pid, 0)).toThrow()
})

test('a shared server is one process', async () => {
  const { command, pids } = onStdio()
  expect(
    resultsOf(await playWith({ command, shared: true }, TWICE, 2))
      .flat()
      .sort()
      .at(-1),
  ).toBe('6')
  expect(pids()).toHaveLength(1)
})

test('over HTTP, each episode has a session, which is ended', async () => {
  const { options, sessions } = await withSessions()
  expect(resultsOf(await playWith(options, TWICE, 2))).toEqual([
    ['1', '3'],
    ['1', '3'],
  ])
  expect(sessions.size).toBe(0)
})

test.for(['stateless', 'reject'] as const)(
  'an HTTP server with no sessions works, with legacy set to %s',
  async (legacy) => {
    const url = await listen(toNodeHandler(createMcpHandler(tallyServer, { legacy })))
    expect(resultsOf(await playWith({ url }, TWICE, 2))).toEqual([
      ['1', '2'],
      ['1', '2'],
    ])
  },
)

test("a tool's error, its silence and a crash that it causes are for the model to read", async () => {
  const script = [add(-1), '<greet></greet>', '<hang></hang>', add(3), '<crash></crash>', add(1), '3']
  const played = await playWith({ command: onStdio().command, env: { GREETING: 'Hello' } }, script)
  const exited = 'Error: the server has exited'
  expect(resultsOf(played)).toEqual([
    ['Error: n must be positive', 'Hello\n[image]', 'Error: no result after 5 s', '3', exited, exited],
  ])
  expect(played.verdict.verdict).toBe('accepted')
})

test('an episode whose session the server has lost is unscorable, and does not go on without its state', async () => {
  const { options, sessions } = await withSessions()
  const plugins = [
    use(mcp, { id: 'tally', options }),
    use(environment, { id: 'environment', options: { tools: ['tally'] } }),
    math,
  ]
  const { verdict } = await play(plugins, { reference: '3' }, [add(1), add(2), '3'], {
    beforeSampling: async () => sessions.clear(),
  })
  expect(verdict).toMatchObject({ verdict: 'unscorable', details: { failure: 'infrastructure' } })
})

test('include chooses tools, which may stand beside others', async () => {
  const { prompt } = await playWith({ command: onStdio().command, include: ['greet'] }, ['3'], 1, [
    'calculator',
    'tally',
  ])
  expect(prompt.match(/^<\w+>/gm)).toEqual(['<calculator>', '<greet>'])
})

test('a wrong server is refused at the start', async () => {
  const refused = (server: object) => expect(playWith(server, ['3'])).rejects
  await refused({}).toThrow(/either "command" or "url"/)
  await refused({ command: ['no-such-program'] }).toThrow(/no MCP server answers.*ENOENT.*"command"/)
  await refused({ command: [process.execPath, '-e', 'console.error("no token"); process.exit(1)'] }).toThrow(/no token/)
  await refused({ url: (await withSessions()).options.url }).toThrow(/no MCP server answers.*"url"/)
  await refused({ command: onStdio().command, include: ['gret'] }).toThrow(/no tool "gret".*"greet"/)
})

test("a stranger's run cannot name a server", () => {
  expect(['command.0', 'url', 'env.PATH', 'include.0'].filter((option) => isHarmless(mcp, option, 'x'))).toEqual([
    'include.0',
  ])
})
