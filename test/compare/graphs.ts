import { textGraph } from '../support/text.js';

/** A text graph whose entry has the constants v0 (0) and v1 (1) and the parameter v2, followed by `body`. */
export function dumpWith(body: string, name = 'file:///app/a.dart_::_f'): string {
  return `*** BEGIN CFG
After CSE
==== ${name} (RegularFunction)
B0[graph]:0 {
  v0 <- Constant(#0) T{_Smi}
  v1 <- Constant(#1) T{_Smi}
}
B1[function entry]:2 {
  v2 <- Parameter(0)
}
${body.trim()}
*** END CFG
`;
}

export function graphWith(body: string, name?: string) {
  return textGraph(dumpWith(body, name));
}
