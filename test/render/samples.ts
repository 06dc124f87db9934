import { textGraph } from '../support/text.js';

/** Text that means something in HTML, XML, DOT or Mermaid. */
export const HOSTILE =
  String.raw`</script><img src=x onerror=alert(1)> "a\l\N" &amp; ]]> *b* %%{x}%% #35; v2 \ `.trim();

export const HOSTILE_TEXT = `*** BEGIN CFG
After <b>Pass</b>
==== file:///a.dart_::_<i>"f"&x;\\ (RegularFunction)
B0[graph]:0 {
  v1 <- Constant(#${HOSTILE}) T{_OneByteString}
  v3 <- Constant(#a\u0001b\u202Ec\uFFFF) T{_TwoByteString}
}
B1[function entry]:2 {
  v2 <- Parameter(0)
}
  DartReturn:4(v1)
*** END CFG
`;

/** B4 and B5 are a loop with two ways in. */
export const irreducibleGraph = () =>
  textGraph(`B0[graph]:0
B1[function entry]:2 {
  v2 <- Parameter(0)
}
  Branch if StrictCompare(===, v2, v2) goto (2, 3)
B2[target]:4
  goto:6 B4
B3[target]:8
  goto:10 B5
B4[join]:12 pred(B2, B5)
  goto:14 B5
B5[join]:16 pred(B3, B4)
  goto:18 B4
`);
