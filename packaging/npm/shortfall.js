#!/usr/bin/env node
// Starts the program, which npm has installed in a package of its own for this platform.
"use strict";

const { spawn } = require("node:child_process");
const { signals } = require("node:os").constants;

const isWindows = process.platform === "win32";
const platformPackage = `shortfall-${isWindows ? "windows" : process.platform}-${process.arch}`;

function fail(message) {
  console.error(`error: ${message}`);
  // Exit code 2 is the program's own for an error, but from a hook it would block the user's prompt.
  const isHook = ["--entry", "--as-hook"].some((flag) => process.argv.includes(flag));
  process.exit(isHook ? 0 : 2);
}

function findProgram() {
  if (!(platformPackage in require("./package.json").optionalDependencies)) {
    fail(`shortfall has no npm package for ${process.platform} on ${process.arch}. Build it from source with Rust.`);
  }
  try {
    return require.resolve(`${platformPackage}/bin/shortfall${isWindows ? ".exe" : ""}`);
  } catch {
    fail(`the package ${platformPackage} is missing. Install it beside shortfall, and do not use --omit=optional.`);
  }
}

const program = findProgram();

// The listeners come first, so that no signal can end this process and leave the program running.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
  // A Windows console signals the program itself, and `kill` would leave it no time to clean up.
  process.on(signal, () => isWindows || child.kill(signal));
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal) {
    // A shell stops its script only if the command died of the signal too.
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = code ?? 128 + signals[signal];
});
