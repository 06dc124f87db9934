/* Each step of reading and writing S-expressions, beside `JSON.parse`: `npm run bench -- sexp [DUMP]`. */
import { sourceOf } from '../lib/diagnostics/source.js';
import { readSexp } from '../lib/formats/sexp/read.js';
import { writeSexp } from '../lib/formats/sexp/write.js';
import { readText } from '../lib/node/files.js';
import { verifyGraph } from '../lib/verify/verify.js';
import { corpusPath } from '../test/support/corpus.js';
import { besideJsonParse, sexpTexts, speed } from './parsers.js';

const texts = sexpTexts(await readText(process.argv[2] ?? corpusPath('dumps/dart-3.12.1/whole.txt.gz')));
const [scan, baseline] = besideJsonParse(texts);
const rows = {
  scan,
  'scan, deserialize and verify': speed(texts, (text) => verifyGraph(readSexp(sourceOf(text)).graph!)),
  'scan, deserialize and write': speed(texts, (text) => writeSexp(readSexp(sourceOf(text)).graph!)),
};
for (const [work, ours] of Object.entries(rows)) {
  console.log(`${work}: ${ours.toFixed(0)} MB/s, ${(ours / baseline).toFixed(2)} times JSON.parse`);
}
