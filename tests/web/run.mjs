// Runs each `check_` function of a build of checks.rs, in an instance of its own.
// usage: node run.mjs FILE.wasm

import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const checks = WebAssembly.Module.exports(module).filter(({ name }) => name.startsWith("check_"));
let failed = 0;
for (const { name } of checks) {
  const report = (start, length) =>
    console.error(new TextDecoder().decode(new Uint8Array(exports.memory.buffer, start, length)));
  const { exports } = new WebAssembly.Instance(module, { host: { report } });
  exports.report_panics();
  try {
    exports[name]();
  } catch (error) {
    console.error(`${name}: ${error}`);
    failed += 1;
  }
}
console.log(`web: ${checks.length - failed} passed, ${failed} failed`);
process.exit(failed > 0 || checks.length === 0 ? 1 : 0);
