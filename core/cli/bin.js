#!/usr/bin/env node
// It is outside dist/, because a clone links its commands before it is built.
import './dist/bin.js'
