// Reads a request's JSON, within the limits.
import type { IncomingMessage } from 'node:http'
import { messageOf } from '@rlvr/contracts'
import { ApiError } from './errors.js'
import type { Limits } from './limits.js'

function checkShape(body: unknown, { depth, values }: Limits): void {
  let count = 0
  function visit(value: unknown, level: number): void {
    if (++count > values) throw new ApiError(413, 'request_too_large', `The body holds more than ${values} values.`)
    if (typeof value !== 'object' || value === null) return
    if (level > depth) throw new ApiError(400, 'invalid_json', `The body nests more than ${depth} levels deep.`)
    for (const inner of Object.values(value)) visit(inner, level + 1)
  }
  visit(body, 1)
}

async function bytesOf(request: IncomingMessage, most: number): Promise<Buffer> {
  const tooLarge = (): ApiError => new ApiError(413, 'request_too_large', `The body is larger than ${most} bytes.`)
  if (Number(request.headers['content-length']) > most) throw tooLarge()
  const chunks: Buffer[] = []
  let size = 0
  try {
    // The connection must outlive a refusal, to carry it.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length
      if (size > most) break
      chunks.push(chunk)
    }
  } catch {
    throw new ApiError(400, 'invalid_request', 'The body did not arrive whole.')
  }
  if (size > most) throw tooLarge()
  return Buffer.concat(chunks)
}

export async function readJson(request: IncomingMessage, limits: Limits): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? ''))
    throw new ApiError(415, 'unsupported_media_type', 'Send JSON, with the header "Content-Type: application/json".')
  const bytes = await bytesOf(request, limits.bodyBytes)
  let value: unknown
  try {
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  } catch (error) {
    throw new ApiError(400, 'invalid_json', `The body is not valid JSON in UTF-8: ${messageOf(error)}`)
  }
  checkShape(value, limits)
  return value
}
