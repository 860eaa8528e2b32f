// Decides who may ask.
import { createHash, timingSafeEqual } from 'node:crypto'
import { BlockList, isIP } from 'node:net'
import type { Context, MiddlewareHandler } from 'hono'
import { ApiError } from './errors.js'

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

export const isLoopback = (host: string): boolean =>
  host === 'localhost' || (isIP(host) !== 0 && loopback.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'))

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest()

/** Accepts one key, in a time that says nothing about it. */
export const onlyKey =
  (secret: string) =>
  (key: string): boolean =>
    timingSafeEqual(digestOf(key), digestOf(secret))

export const keyOf = ({ req }: Context): string => /^bearer +(.*)$/i.exec(req.header('authorization') ?? '')?.[1] ?? ''

export const requireKey =
  (accepts: (key: string) => boolean): MiddlewareHandler =>
  (c, next) => {
    if (accepts(keyOf(c))) return next()
    throw new ApiError(401, 'invalid_api_key', `Send the server's key, as "Authorization: Bearer KEY".`)
  }

/** Stands in for a key. A site can point its own name at this machine, and its pages would then pass for ours. */
export const requireLocalName: MiddlewareHandler = ({ req }, next) => {
  const name = new URL(req.url).hostname.replace(/^\[|\]$/g, '')
  if (name === 'localhost' || isIP(name) !== 0) return next()
  throw new ApiError(403, 'host_not_allowed', 'Call the server as localhost or by its address, or give it a key.')
}

/** A browser names the page in `Origin`, or else says that it is another site's. */
export const refusePages =
  (allowed: readonly string[]): MiddlewareHandler =>
  ({ req }, next) => {
    const origin = req.header('origin')
    if (origin === undefined ? !req.header('sec-fetch-site')?.endsWith('-site') : allowed.includes(origin))
      return next()
    throw new ApiError(
      403,
      'origin_not_allowed',
      'Web pages may not call this server, unless --allow-origin names them.',
    )
  }
