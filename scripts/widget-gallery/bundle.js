// Makes one bundle for each library, in the build folder.

import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';

const SOURCES = fileURLToPath(new URL('pages', import.meta.url));
const WORKERS = {
  'monaco-0.52-worker': 'monaco-0.52/esm/vs/editor/editor.worker.js',
  'monaco-0.55-worker': 'monaco-0.55/esm/vs/editor/editor.worker.js',
};

/** Loads a package that is installed in the build folder. @param {string} build @param {string} name */
export const loadPackage = (build, name) => createRequire(join(build, 'package.json'))(name);

/** A hash of all that the bundles are made from. @param {string} build */
function hashOfInputs(build) {
  const hash = createHash('sha256');
  hash.update(readFileSync(fileURLToPath(import.meta.url)));
  hash.update(readFileSync(join(build, 'package-lock.json')));
  for (const name of readdirSync(SOURCES, { recursive: true, encoding: 'utf8' }).sort()) {
    if (parse(name).ext) hash.update(name).update(readFileSync(join(SOURCES, name)));
  }
  return hash.digest('hex');
}

/** Does nothing if the bundles are up to date. @param {string} build */
export async function bundle(build) {
  const stamp = join(build, 'bundles', 'inputs.sha256');
  const hash = hashOfInputs(build);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return;

  // In the repository, the pages would resolve some of their imports to the root's node_modules.
  const pages = join(build, 'pages');
  rmSync(pages, { recursive: true, force: true });
  cpSync(SOURCES, pages, { recursive: true });
  const libraries = readdirSync(join(pages, 'libraries')).map((file) => [parse(file).name, `pages/libraries/${file}`]);

  /** @type {typeof import('esbuild')} */
  const esbuild = loadPackage(build, 'esbuild');
  await esbuild.build({
    absWorkingDir: build,
    entryPoints: { ...Object.fromEntries(libraries), ...WORKERS },
    outdir: 'bundles',
    bundle: true,
    minify: true,
    jsx: 'automatic',
    // Vuetify reads variables that a bundler is expected to fill in.
    define: { 'process.env': '{}', 'process.env.NODE_ENV': '"production"' },
    loader: { '.ttf': 'file', '.woff2': 'file', '.woff': 'file', '.png': 'file' },
    // Some style sheets name fonts and pictures on other hosts, which the pages' security policy keeps from loading.
    external: ['https://*'],
    // Vue's libraries must share the one copy of it that compiles templates.
    alias: { vue: 'vue/dist/vue.esm-bundler.js' },
    logLevel: 'error',
  });
  writeFileSync(stamp, hash);
}
