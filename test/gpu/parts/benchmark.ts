import { check, job } from '../check.js'
import { figuresOf } from '../script.js'

const flags = ['step', '--json', '--engine=torch', `--device=${job.device}`, ...job.benchmarkFlags!]

check(flags.join(' '), (check) => figuresOf(check, process.execPath, 'scripts/bench.js', flags))
