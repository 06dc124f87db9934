import { counted } from '../../lib/common/counted.js';
import { groupBy } from '../../lib/common/maps.js';
import { githubAnnotation } from '../../lib/diagnostics/ci-formats.js';
import { REMARK_KINDS, type RemarkPlace } from '../../lib/explain/remark.js';
import {
  remarkAsDiagnostic,
  renderAnnotated,
  renderProfile,
  renderRemark,
  renderRemarkLine,
} from '../../lib/explain/render.js';
import { type Explanation, explain } from '../../lib/node/explain.js';
import { displayName } from '../../lib/node/files.js';
import { sarifLogOf } from '../../lib/node/ci-report.js';
import { nearbyPath, readSourceFile } from '../../lib/node/program-files.js';
import { defineCommand, ONE_INPUT, UsageError } from '../command.js';
import { namesDartFile, refuseFlags } from '../idle-flags.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

function withNearbyPaths({ remarks, profile }: Explanation): Explanation {
  const nearby = <Place extends RemarkPlace>(place: Place): Place => ({
    ...place,
    file: place.file && nearbyPath(place.file),
  });
  return {
    remarks: remarks.map(nearby),
    profile: profile && {
      ...profile,
      functions: profile.functions.map(nearby),
      lines: profile.lines.map(nearby),
    },
  };
}

/** A remark with no line, or in a file that cannot be read, has no margin to stand in, and follows as usual. */
function writeAnnotated({ remarks, profile }: Explanation, session: Session): void {
  const hotLines = groupBy(profile?.lines ?? [], ({ file }) => file);
  const byFile = groupBy(remarks, ({ file, excerpt }) => (excerpt === undefined ? undefined : file));
  for (const file of new Set([...hotLines.keys(), ...byFile.keys()])) {
    const [own, text] = [byFile.get(file) ?? [], file && readSourceFile(file)];
    if (file && text)
      session.write(renderAnnotated(file, text, own, hotLines.get(file) ?? [], session.colors));
    else for (const remark of own) session.write(renderRemark(remark, session.colors));
  }
}

export default defineCommand({
  summary: 'say where costs are left in your code, why, and what to change',
  operands: ONE_INPUT,
  defaultPass: 'last',
  options: {
    profile: {
      type: 'boolean',
      describe: 'Run the program with the words after --, and rank by where its time goes',
    },
    package: {
      type: 'string',
      array: true,
      describe: "This package too: a name, '*' for all, or dart for the SDK (repeatable)",
    },
    'outside-loops': { type: 'boolean', describe: 'Code outside loops too' },
    file: {
      type: 'string',
      array: true,
      describe: 'Only this file: a path, its end, or a glob (repeatable)',
    },
    kind: { choices: REMARK_KINDS, array: true, describe: 'Only these kinds (a list with commas)' },
    annotate: {
      type: 'boolean',
      conflicts: ['format', 'json'],
      describe: 'Print the source, with the remarks in its margin',
    },
    format: {
      choices: ['text', 'line', 'github', 'sarif'],
      conflicts: 'json',
      describe: "For people, an editor's error list, GitHub Actions or code scanning",
      defaultDescription: 'text',
    },
    ...INPUT_OPTIONS,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil explain app.dart', 'the costs left in your loops, deepest first'],
    ['dartil explain app.dart --profile -- input.png', 'run it, and put the hottest lines first'],
    ['dartil explain bin/app.dart --package image --kind dynamic-call', 'one kind, in a dependency too'],
    ['dartil explain app.dart -f decode --annotate', "a function's remarks in the margin of its file"],
  ],
  async run(session, args, reader) {
    const [input] = args.inputs as [string];
    const { format = 'text' } = args;
    if (args.profile && !namesDartFile([input]))
      throw new UsageError('--profile runs a program, so it needs a .dart file');
    if (!namesDartFile([input]) && args.package?.includes('dart') !== true)
      refuseFlags(args, ['package'], 'on a dump, all of whose packages are explained');
    let explanation: Explanation = { remarks: [], profile: undefined };
    session.document = () => ({ ...explanation, diagnostics: session.diagnostics });
    explanation = await explain(input, {
      ...reader.options,
      otherPackages: args.package,
      files: args.file,
      kinds: args.kind,
      outsideLoops: args['outside-loops'],
      profile: args.profile,
      onBytesRead: reader.listener.onStart([input]),
      onDiagnostic: (diagnostic) => session.report([diagnostic], 2),
    });
    reader.listener.onEnd();
    const nearby = withNearbyPaths(explanation);
    const { remarks, profile } = nearby;
    const warm = remarks.filter(({ kind, share }) => share !== 0 || kind === 'deoptimization');
    const diagnostics = remarks.map((remark) => remarkAsDiagnostic(remark, displayName(input)));
    if (format === 'sarif') session.write(sarifLogOf(diagnostics));
    else if (format === 'github') session.write(diagnostics.map(githubAnnotation).join(''));
    else if (format === 'line')
      session.write(remarks.map((remark) => renderRemarkLine(remark, displayName(input))).join(''));
    else {
      if (profile !== undefined) session.write(renderProfile(profile, session.colors));
      if (args.annotate) writeAnnotated(nearby, session);
      else
        session.write(warm.map((remark, at) => renderRemark(remark, session.colors, warm[at - 1])).join(''));
    }
    if (session.exitCode !== 0 || args.json) return;
    const wider = remarks.length === 0 ? '; --outside-loops and --package look further' : '';
    const isNarrowed = format === 'text' && !args.annotate && warm.length < remarks.length;
    const cold = isNarrowed
      ? `, of which ${remarks.length - warm.length} had no samples; --format line lists all`
      : '';
    const summary = `${counted(remarks.length, 'remark')}${wider}${cold}`;
    if (format === 'text') session.write(`${summary}\n`);
    else session.say(summary);
  },
});
