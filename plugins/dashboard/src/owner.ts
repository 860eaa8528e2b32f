// Every user of a machine can reach its loopback address. Linux says whose socket is at the other end.
import { readFile } from 'node:fs/promises'
import type { Socket } from 'node:net'

const TABLES = ['/proc/net/tcp', '/proc/net/tcp6']
const hexPort = (port = 0): string => `:${port.toString(16).toUpperCase().padStart(4, '0')}`

/** Root is never a stranger: it can read the run's folder anyway, and it owns the relays of WSL and of containers. */
export async function isStranger({ localPort, remotePort }: Socket): Promise<boolean> {
  const tables = await Promise.all(TABLES.map((path) => readFile(path, 'utf8').catch(() => '')))
  return tables
    .flatMap((table) => table.split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, from, to]) => from?.endsWith(hexPort(remotePort)) && to?.endsWith(hexPort(localPort)))
    .some(({ 7: uid }) => ![0, process.getuid?.()].includes(Number(uid)))
}
