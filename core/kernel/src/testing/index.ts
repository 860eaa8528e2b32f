// The kit for plugin authors.
export { type EngineTestOptions, testEngine } from './engine.js'
export { byteTokenizer, type Script, type ScriptedSampler, scriptedSampler } from './sampler.js'
export { testVerifier, type VerifierCase, type VerifierCases } from './verifier.js'
