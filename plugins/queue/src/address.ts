// Where Redis is. No message made here holds the password, or any part of a URL that might be one.
import { InputError, messageOf } from '@rlvr/core'

export interface Address {
  host: string
  port: number
  db: number
  tls: boolean
  username?: string
  password?: string
}

const FORM =
  'Write it as redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS, ' +
  'and percent-encode any of / ? # % in the password.'

/** `given` is the option `url` of the entry `id`. */
export function addressOf(id: string, given: string | undefined): Address {
  const text = (given ?? process.env.REDIS_URL)?.trim()
  if (!text) throw new InputError(`The queue needs a Redis server. Set REDIS_URL, or the option ${id}.url.`)
  const address = parse(text)
  if (!address) throw new InputError(`${given === undefined ? 'REDIS_URL' : `${id}.url`} is not a Redis URL. ${FORM}`)
  return address
}

function parse(text: string): Address | undefined {
  try {
    const { protocol, hostname, port, pathname, search, hash, username, password } = new URL(text)
    // An unencoded password spills into these parts, and its start would then be shown as the host.
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash) return undefined
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      tls: protocol === 'rediss:',
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
    }
  } catch {
    return undefined
  }
}

export const placeOf = ({ host, port, db }: Address): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}${db > 0 ? `/${db}` : ''}`

export const isRefusedLogin = (error: unknown): boolean => /^(WRONGPASS|NOAUTH)\b/.test(messageOf(error))

/** What went wrong with Redis, in words. */
export function redisProblem(address: Address, error: unknown): string {
  const server = `Redis at ${placeOf(address)}`
  if (isRefusedLogin(error)) return `${server} refused the user or password. Check them in the URL.`
  const { code, name } = Object(error) as NodeJS.ErrnoException
  // A server that does not know a command quotes its arguments back.
  const text = String(code ?? messageOf(error)).replace(/,? with args beginning with.*/s, '')
  const cause = (address.password ? text.replaceAll(address.password, '[secret]') : text).slice(0, 200)
  if (name === 'ReplyError') return `${server} refused a command (${cause}). Check its settings and its free memory.`
  return `${server} does not answer (${cause}). Start it, or check the URL.`
}
