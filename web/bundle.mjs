// Bundles the browser client, so that a page needs a few requests instead of one for each module.
// It writes bundled beside this file, or the folder that is given as its argument.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { build } = await import(createRequire(here("../tests/package.json")).resolve("rolldown"));
const source = here("static/play");
const target = process.argv[2] ?? here("bundled");

await build({
  cwd: source,
  input: "app.js",
  transform: { target: ["safari16.4", "chrome108", "firefox121"] },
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
const styles = sheets.sort().map((name) => readFileSync(`${source}/${name}`, "utf8"));
writeFileSync(`${target}/style.css`, styles.join("\n"));
for (const name of ["icon.svg", "sw.js"]) copyFileSync(`${source}/${name}`, `${target}/${name}`);
