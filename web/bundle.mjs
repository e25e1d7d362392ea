// Bundles the browser client, so that a page needs a few requests instead of one for each module.
// It writes bundled beside this file, or the folder that is given as its argument.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const require = createRequire(here("../tests/package.json"));
const { build } = await import(require.resolve("rolldown"));
const { browserslistToTargets, transform } = require("lightningcss");

// The oldest browsers that the client supports.
const BROWSERS = ["safari 16.4", "chrome 108", "firefox 121"];
const source = here("static/play");
const target = process.argv[2] ?? here("bundled");

await build({
  cwd: source,
  input: "app.js",
  transform: { target: BROWSERS.map((name) => name.replace(" ", "")) },
  output: {
    dir: target,
    cleanDir: true,
    minify: true,
    // The server puts a version in each file's URL, so a name needs no hash.
    chunkFileNames: "[name].js",
    // Each page and each language is then one file, and all that they share is one more.
    codeSplitting: { groups: [{ name: "shared", minShareCount: 2 }] },
  },
});

const sheets = readdirSync(source).filter((name) => name.endsWith(".css"));
const code = Buffer.concat(sheets.sort().map((name) => readFileSync(`${source}/${name}`)));
const styles = transform({ code, minify: true, targets: browserslistToTargets(BROWSERS) });
writeFileSync(`${target}/style.css`, styles.code);
copyFileSync(`${source}/icon.svg`, `${target}/icon.svg`);
