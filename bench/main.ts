/* `npm run bench [-- TOPIC [ARGUMENTS]]`. Each topic is a script in this folder, which says what arguments it takes. */
const TOPICS = new Map([
  ['targets', 'the speed and memory targets, each beside its baseline (the default)'],
  ['build', 'a first and a second question about a program, beside `dart compile exe`'],
  ['input', 'cutting a dump into graphs'],
  ['sexp', 'reading and writing S-expressions'],
  ['verify-scale', 'the verifier on graphs of 100,000 blocks'],
  ['limits', 'inputs built to cost more than their size'],
  ['diff', 'the diff and the normal form of two dumps'],
  ['goldens', 'goldens, diff and reach --prune on a dump of 150 MB'],
  ['optimize', "gvn and licm beside the VM's CSE and LICM"],
  ['reach', 'reachability'],
  ['origins', 'how many instructions of a program have their Dart line'],
  ['layout', 'the layout beside Graphviz'],
  ['viewer', 'the page, in Chromium'],
  ['fuzz', 'the fuzzer and the reducer'],
]);

const [topic = 'targets'] = process.argv.splice(2, 1);
if (TOPICS.has(topic)) {
  await import(`./${topic}.js`);
} else {
  console.error('usage: npm run bench -- [TOPIC [ARGUMENTS]]');
  for (const [name, summary] of TOPICS) console.error(`  ${name.padEnd(14)}${summary}`);
  process.exitCode = 2;
}
