// An MCP server with state, on the official SDK. Run as a program, it serves stdio.
import { writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] })

export function tallyServer() {
  const server = new McpServer({ name: 'tally', version: '1.0.0' }, { instructions: 'Keep a tally.' })
  let total = 0
  server.registerTool('tally.add', { description: 'Adds.', inputSchema: z.object({ n: z.number() }) }, ({ n }) => {
    if (n < 0) throw new Error('n must be positive')
    total += n
    return text(total)
  })
  server.registerTool('greet', { description: 'Greets.' }, () => ({
    content: [...text(process.env.GREETING).content, { type: 'image', data: '', mimeType: 'image/png' }],
  }))
  server.registerTool('hang', { description: 'Hangs.' }, () => new Promise(() => {}))
  server.registerTool('crash', { description: 'Exits.' }, () => process.exit(1))
  return server
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(`${process.argv[2]}/${process.pid}`, '')
  await tallyServer().connect(new StdioServerTransport())
}
