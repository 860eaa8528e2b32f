// Ends a worker and its children once the main process is gone. It has its own thread, since the worker's may be stuck.
import { workerData as parent } from 'node:worker_threads'

function isOrphan(): boolean {
  if (process.platform !== 'win32') return process.ppid !== parent
  try {
    return !process.kill(parent, 0)
  } catch {
    return true
  }
}

setInterval(() => {
  if (isOrphan()) process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL')
}, 250)
