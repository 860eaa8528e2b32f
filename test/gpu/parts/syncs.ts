import { check, job } from '../check.js'
import { figuresOf } from '../script.js'

check('decoding seldom waits for the device', (check) =>
  figuresOf(check, job.python, 'test/python/decode_counts.py', [`--device=${job.device}`]),
)
