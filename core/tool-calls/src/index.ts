export { type Call, parse, type Reading, startOfJson } from './calls.js'
export { createSplitter, type Segment } from './splitter.js'
export { chooseSyntax, type Declaration, type Syntax, TAGS_GUIDE } from './syntax.js'
