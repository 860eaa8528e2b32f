#!/usr/bin/env node
// Starts tslab with no watch on files. Otherwise a change nearby, such as a run's new JSON file, breaks it for good.
require('./link.js')
const { sys } = require('@tslab/typescript-for-tslab')
sys.watchDirectory = sys.watchFile = () => ({ close() {} })
require('tslab/bin/tslab')
