#!/usr/bin/env node
// Nothing is imported before the check, because an older Node would fail on the imports with a puzzling error.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 24 || (major === 24 && minor < 11)) {
  console.error(
    `Countersign needs Node 24.11 or later, and this is ${process.version}. Get it from https://nodejs.org.`,
  );
  process.exit(1);
}

await import('../dist/demo/dist/cli/main.js');
