export { type Call, parse, type Reading, startOfJson } from './calls.js'
export { type ExampleTurn, exampleOf, listIn } from './example.js'
export { notesOn, sketch } from './sketch.js'
export { createSplitter, type Segment } from './splitter.js'
export {
  chooseSyntax,
  type Declaration,
  type Syntax,
  type SyntaxOptions,
  soleText,
  syntaxShownIn,
  TAGS_GUIDE,
} from './syntax.js'
