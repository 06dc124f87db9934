import { expect } from 'chai';
import { SourceFiles } from '../../lib/dart/source-files.js';

const FILES = {
  'a.dart': `part 'part.dart';
int total = 1 +
    2;
class My_Class extends Object with Reads {
  final items = <int, int>{};
  My_Class() : other = {} {
    print('}');
  }
  int operator [](int i) => i;
}
class Alias = Object with Reads;
extension Sum on List<int> {
  int get all => 0;
}
`,
  'part.dart': `part of 'a.dart';
int helper(int x) {
  return [x].map((y) => y).first;
}
`,
  'reads.dart': `mixin Reads {
  int read() => 1;
}
`,
  'core.dart': 'class Text {\n  external int get size;\n}\n',
  'patch.dart': '@patch\nclass Text { @patch int get size => 0; }\n',
};

const files = new SourceFiles({
  rootsOf: (library) =>
    library === 'dart:core' ? ['core.dart', 'patch.dart'] : [library.slice('package:p/'.length)],
  pathOf: (uri) => uri,
  sdkLibraries: ['dart:core'],
  sources: Object.keys(FILES),
  read: (path) => FILES[path],
});

describe('the file of a function', () => {
  for (const [name, line, file] of [
    ['package:p/a.dart_::_init_total', 3, 'a.dart'],
    ['package:p/a.dart_::_helper_<anonymous closure>', 3, 'part.dart'],
    ['package:p/a.dart_My_Class_My_Class.', 5, 'a.dart'],
    ['package:p/a.dart_My_Class_[]', 9, 'a.dart'],
    ['package:p/a.dart__My_Class&Object&Reads@12_read', 2, 'reads.dart'],
    ['dart:mixin_deduplication__MixinApplication3&Object&Reads@12_read', 2, 'reads.dart'],
    ['package:p/a.dart_Alias_read', 2, 'reads.dart'],
    ['package:p/a.dart_::_Sum|get#all', 13, 'a.dart'],
    ['dart:core_Text_get_size', 2, 'patch.dart'],
    ['package:p/a.dart_::_helper', 9, undefined],
    ['package:p/gone.dart_::_helper', 3, undefined],
  ] as const) {
    it(`is ${file ?? 'not known'} for line ${line} of ${name}`, () => {
      expect(files.fileOf(name, line)).to.equal(file);
    });
  }
});
