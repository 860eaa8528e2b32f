import { realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { beforeEach } from 'vitest'

// No library that a test starts may report home.
process.env.ORT_DISABLE_TELEMETRY = '1'
process.env.HF_HUB_DISABLE_TELEMETRY = '1'

// Tests compare paths, and the temporary folder is behind a link on macOS and has a short name on Windows.
process.env[process.platform === 'win32' ? 'TEMP' : 'TMPDIR'] = realpathSync.native(tmpdir())

const NEED_POSIX = [
  ...'agents chat code dashboard dashboard-states docs-samples queue queue-faults recipe stopping stream'
    .split(' ')
    .map((name) => `test/${name}`),
  'plugins/dashboard/test/server',
  'plugins/recipe/test/card',
  'plugins/reward/test/failures',
].map((file) => `${file}.test.ts`)

beforeEach(({ task, skip }) =>
  skip(process.platform === 'win32' && NEED_POSIX.includes(task.file.name), 'its file needs signals or a POSIX shell'),
)
