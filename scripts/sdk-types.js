// Generates the types and the tab's methods of the Python and npm packages: `node sdk-types.js OPENAPI-FILE FOLDER`.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { compile } from 'json-schema-to-typescript';
import { format } from 'prettier';

const NOTICE = 'Generated from the OpenAPI document by scripts/sdk-types. Do not edit.';
const STYLE = { printWidth: 120, singleQuote: true };

/** The commands that a tab has a method for, each with the fields that are given by position. A `?` is optional. */
const METHODS = {
  observe: [],
  read: [],
  screenshot: [],
  pdf: [],
  wait: ['condition'],
  click: ['target'],
  dblclick: ['target'],
  rightclick: ['target'],
  hover: ['target'],
  drag: ['target'],
  fill: ['target?', 'value?'],
  type: ['text'],
  paste: ['text'],
  press: ['key'],
  select: ['target', 'options'],
  check: ['target'],
  uncheck: ['target'],
  submit: ['target'],
  scroll: ['direction'],
  upload: ['target', 'files'],
  download: ['target?'],
  eval: ['script'],
  back: [],
  forward: [],
  reload: [],
  viewport: ['size'],
  emulate: [],
  console: [],
  network: [],
  inspect: ['target'],
  audit: [],
  'mock-add': ['glob'],
  'mock-list': [],
  'mock-clear': [],
  'record-start': [],
  'record-stop': [],
  handoff: ['reason'],
  close: [],
};

/** The type of each field that is given by position, in TypeScript and in Python. The rest are strings. */
const POSITIONAL_TYPES = {
  target: ['api.Target | number | string', 'types.Target | int | str'],
  options: ['string[]', 'list[str]'],
  direction: ['api.Direction', 'types.Direction'],
  files: ['api.File[]', 'list[types.File]'],
};

/**
 * @typedef {{name: string, isOptional: boolean, inTypeScript: string, inPython: string}} Parameter
 * @typedef {{name: string, summary: string, parameters: Parameter[], fields: string, result: string}} Method
 */

const [documentFile, folder] = process.argv.slice(2);
const document = JSON.parse(readFileSync(documentFile, 'utf8').replaceAll('#/components/schemas/', '#/$defs/'));
/** @type {Record<string, any>} */
const schemas = document.components.schemas;

/** @param {string} reference */
const nameIn = (reference) => reference.slice('#/$defs/'.length);

/** @param {string} name `mockAdd` for `mock-add`. */
const inCamelCase = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/**
 * Describes a command, and adds a schema for those of its fields that are given by name.
 * @param {string} name
 * @param {string[]} positional
 * @returns {Method}
 */
function describe(name, positional) {
  const { summary, requestBody, responses } = document.paths[`/v1/${name}`].post;
  const parameters = positional.map((field) => {
    const bare = field.replace('?', '');
    const [inTypeScript, inPython] = Object(POSITIONAL_TYPES)[bare] ?? ['string', 'str'];
    return { name: bare, isOptional: field !== bare, inTypeScript, inPython };
  });
  const properties = { ...requestBody.content['application/json'].schema.properties };
  for (const given of ['tab', 'await_confirm', ...parameters.map((parameter) => parameter.name)]) {
    delete properties[given];
  }
  const fields = `${name[0].toUpperCase()}${inCamelCase(name.slice(1))}Fields`;
  schemas[fields] = { type: 'object', properties, additionalProperties: false };
  const envelope = schemas[nameIn(responses[200].content['application/json'].schema.$ref)];
  const result = nameIn(envelope.properties.result.anyOf[0].$ref);
  return { name, summary: summary.replace(/\s+/g, ' '), parameters, fields, result };
}

/** @param {Method} method */
function inJavaScript({ name, summary, parameters, fields, result }) {
  const names = parameters.map((parameter) => parameter.name);
  const typed = parameters.map(
    ({ name, isOptional, inTypeScript }) => `* @param {${inTypeScript}} ${isOptional ? `[${name}]` : name}\n`,
  );
  return `/**
    * ${summary}
    ${typed.join('')}* @param {api.${fields}} [fields]
    * @returns {Promise<Reply<api.${result}>>}
    */
    ${inCamelCase(name)}(${[...names, 'fields']}) { return this.#send('${name}', { ${['...fields', ...names]} }); }\n`;
}

/**
 * @param {Method} method
 * @param {boolean} isAsync
 */
function inPython({ name, summary, parameters, fields, result }, isAsync) {
  const typed = parameters.map(
    ({ name, isOptional, inPython }) => `${name}: ${inPython}${isOptional ? ' | None = None' : ''}`,
  );
  const passed = [`"${name}"`, ...parameters.map(({ name }) => `${name}=${name}`), '**fields'];
  const [prefix, reply] = isAsync ? ['async ', 'AsyncReply'] : ['', 'Reply'];
  return `
    ${prefix}def ${name.replace('-', '_')}(
        ${['self', ...typed, `**fields: Unpack[types.${fields}]`].join(', ')}
    ) -> ${reply}[types.${result}]:
        """${summary}"""
        return ${isAsync ? 'await ' : ''}self.call(${passed.join(', ')})
`;
}

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

describe('open', ['url']);
describe('open-files', ['page', 'files']);
const methods = Object.entries(METHODS).map(([name, positional]) => describe(name, positional));
const level = document.info['x-api-level'];
// The clients open the envelope themselves.
const definitions = Object.fromEntries(Object.entries(schemas).filter(([name]) => !name.endsWith('Envelope')));
// Beside other keys, a reference would become a copy of its type.
const schema = JSON.stringify({ title: 'Api', type: 'object', $defs: definitions }, (_, value) =>
  value?.$ref ? { $ref: value.$ref } : value,
);

const options = { bannerComment: `// ${NOTICE}`, unreachableDefinitions: true, additionalProperties: false };
const declarations = await compile(JSON.parse(schema), 'Api', { ...options, format: false });
const plain = declarations.replace(/^ \* This interface was referenced by .*\n \* via the .*\n/gm, '');
write('npm/src/api.d.ts', await format(plain.replace(/ \*\s+\*\//g, ' */'), { ...STYLE, parser: 'typescript' }));

const javaScript = `// ${NOTICE}

/** @import * as api from './api.js' */
/** @import { Reply } from './reply.js' */

/** The least API level that has these commands. */
export const API_LEVEL = ${level};

/** The commands of a tab. A target may be given as an id, or as a label or text. */
export class TabCommands {
#send;

/** @param {(command: string, fields: object) => Promise<Reply<any>>} send */
constructor(send) { this.#send = send; }

${methods.map(inJavaScript).join('\n')}}`;
write('npm/src/commands.js', await format(javaScript, { ...STYLE, parser: 'babel' }));

const generator = fileURLToPath(new URL('../target/python/bin/datamodel-codegen', import.meta.url));
const flags = `--input-file-type jsonschema --output-model-type typing.TypedDict --target-python-version 3.11
  --no-use-closed-typed-dict --use-schema-description --use-field-description --use-double-quotes --skip-root-model
  --disable-warnings --formatters builtin`.split(/\s+/);
write(
  'python/jawb/types.py',
  String(execFileSync(generator, [...flags, '--custom-file-header', `# ${NOTICE}`], { input: schema })),
);

write(
  'python/jawb/_commands.py',
  `# ${NOTICE}

from abc import ABC, abstractmethod
from typing import Any, Unpack

from . import types
from ._reply import AsyncReply, Reply

# The least API level that has these commands.
API_LEVEL = ${level}


class TabCommands(ABC):
    @abstractmethod
    def call(self, command: str, /, **fields: Any) -> Reply[Any]: ...
${methods.map((method) => inPython(method, false)).join('')}

class AsyncTabCommands(ABC):
    @abstractmethod
    async def call(self, command: str, /, **fields: Any) -> AsyncReply[Any]: ...
${methods.map((method) => inPython(method, true)).join('')}`,
);
