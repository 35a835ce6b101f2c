// Compiles the engine to WebAssembly, and leaves it in web/target/engine with the JavaScript that loads it.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const web = fileURLToPath(new URL("..", import.meta.url));
const target = join(web, "target");

/** @param {string} program @param {string[]} words @param {NodeJS.ProcessEnv} env */
const succeeds = (program, words, env = {}) =>
  spawnSync(program, words, { cwd: web, stdio: "inherit", env: { ...process.env, CARGO_TARGET_DIR: target, ...env } }).status === 0;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** The environment in which `cargo` can build for the browser. It installs the target if that is missing. */
function toolchain() {
  const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  if (libraries.error) fail("The playground needs Rust. Install it from https://rustup.rs, and run this again.");
  if (existsSync(libraries.stdout.trim())) return {};
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "cgl", "wasm");
  const fromConda = { PATH: join(prefix, "bin") + delimiter + process.env.PATH };
  if (existsSync(join(prefix, "bin", "cargo"))) return fromConda;
  if (succeeds("rustup", ["target", "add", TARGET])) return {};
  // Where rustup cannot add the target, conda-forge has a toolchain with it.
  if (succeeds("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "rust=1.96.0", `rust-std-${TARGET}=1.96.0`])) return fromConda;
  fail(`The playground needs Rust's target for browsers. Run \`rustup target add ${TARGET}\`, and run this again.`);
}

// The paths of this machine stay out of the page.
const hidden = [join(web, ".."), process.env.CARGO_HOME ?? join(homedir(), ".cargo")].map((path) => `--remap-path-prefix=${path}=.`);
const env = { ...toolchain(), CARGO_ENCODED_RUSTFLAGS: ["-Ctarget-feature=+simd128", ...hidden].join("\x1f") };
const [compiled, folder] = [join(target, TARGET, "release", "cgl_engine.wasm"), join(target, "engine")];
if (!succeeds("cargo", ["build", "--locked", "--release", "-p", "cgl-engine", "--target", TARGET], env)) fail("The engine did not compile.");
if (!succeeds("cargo", ["run", "--locked", "-q", "-p", "cgl-bindgen", "--example", "bindgen", "--", compiled, folder])) fail("wasm-bindgen failed.");
writeFileSync(join(folder, "engine.base64"), readFileSync(join(folder, "engine.gz")).toString("base64"));
