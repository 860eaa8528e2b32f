// Serves this folder to this machine only. You can use any static host instead.
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import sirv from 'sirv'

const files = sirv(fileURLToPath(new URL('.', import.meta.url)), { dev: true, etag: true })

const server = createServer((request, response) => {
  // Prevents DNS rebinding, by which another site could read the model.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '')) return response.writeHead(403).end()
  // These headers let WebAssembly use several threads.
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin')
  response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp')
  files(request, response)
})
server.listen(process.env.PORT ?? 8080, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`))
