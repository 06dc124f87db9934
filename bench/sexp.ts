/* Each step of reading and writing S-expressions, beside `JSON.parse`: `npm run bench -- sexp [DUMP]`. */
import { sourceOf } from '../lib/diagnostics/source.js';
import { readSexp } from '../lib/formats/sexp/read.js';
import { writeSexp } from '../lib/formats/sexp/write.js';
import { readText } from '../lib/node/files.js';
import { scanSexps } from '../lib/sexp/scan.js';
import { verifyGraph } from '../lib/verify/verify.js';
import { corpusPath } from '../test/support/corpus.js';
import { besideJsonParse, sexpTexts } from './parsers.js';

const texts = sexpTexts(await readText(process.argv[2] ?? corpusPath('dumps/dart-3.12.1/whole.txt.gz')));
const rows: Record<string, (text: string) => unknown> = {
  scan: scanSexps,
  'scan, deserialize and verify': (text) => verifyGraph(readSexp(sourceOf(text)).graph!),
  'scan, deserialize and write': (text) => writeSexp(readSexp(sourceOf(text)).graph!),
};
for (const [name, work] of Object.entries(rows)) {
  const [ours, baseline] = besideJsonParse(texts, work);
  console.log(`${name}: ${ours.toFixed(0)} MB/s, ${(ours / baseline).toFixed(2)} times JSON.parse`);
}
