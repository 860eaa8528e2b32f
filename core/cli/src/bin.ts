#!/usr/bin/env node
import { main } from './program.js'
import { leaveSoon } from './terminal.js'

process.exitCode = await main(process.argv.slice(2))
leaveSoon()
