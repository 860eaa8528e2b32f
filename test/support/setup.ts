import { realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { beforeEach } from 'vitest'

// No library that a test starts may report home.
process.env.ORT_DISABLE_TELEMETRY = '1'
process.env.HF_HUB_DISABLE_TELEMETRY = '1'

// Tests compare paths, and the temporary folder is behind a link on macOS and has a short name on Windows.
process.env[process.platform === 'win32' ? 'TEMP' : 'TMPDIR'] = realpathSync.native(tmpdir())

const NEED_POSIX = [
  /^test\/(agents|chat|code|dashboard(-states)?|docs-samples|queue(-faults)?|recipe|resume|serve|stopping|stream)\.test/,
  /^plugins\/(dashboard\/test\/server|engine-onnx\/test\/engine|engine-torch\/test\/protocol)\.test/,
  /^plugins\/(recipe\/test\/card|reward\/test\/failures|trackers\/test\/faults)\.test/,
]

beforeEach(({ task, skip }) =>
  skip(
    process.platform === 'win32' && NEED_POSIX.some((files) => files.test(task.file.name)),
    'its file needs signals or a POSIX shell',
  ),
)
