/* The entry point of `dartil/node`: what needs files, processes or threads. */

export { type CompileOptions, dumpDart } from './compile.js';
export { FileError } from './errors.js';
export { type ExplainOptions, type Explanation, explain } from './explain.js';
export { type JudgeOptions, SandboxJudge } from './fuzz/sandbox.js';
export { TargetJudge, type TargetOptions } from './fuzz/target.js';
export { writePage } from './page.js';
export { loadTrace, traceDart } from './program/load.js';
export { type InputGraph, type InputOptions, streamCompilations, streamGraphs } from './read-inputs.js';
export { type DartSdk, findSdk } from './sdk.js';
export { runTests, type TestEvent } from './test-runner/run.js';
export type { TestOptions } from './test-runner/run-file.js';
export { type ValidateOptions, validate } from './validate.js';
