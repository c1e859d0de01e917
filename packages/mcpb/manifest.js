// Prints the manifest of the MCP bundle for this machine: `node manifest.js VERSION`.

const program = process.platform === 'win32' ? 'bin/jawb.exe' : 'bin/jawb';

const manifest = {
  manifest_version: '0.3',
  name: 'jawb',
  version: process.argv[2],
  description: 'A web browser for AI agents in which no money moves without a person',
  long_description: 'It needs an installed Chromium, Chrome or Edge.',
  author: { name: 'The jawb project' },
  license: 'MIT',
  server: {
    type: 'binary',
    entry_point: program,
    mcp_config: { command: `\${__dirname}/${program}`, args: ['mcp', '--return-within-ms', '45000'] },
  },
  tools_generated: true,
  compatibility: { platforms: [process.platform] },
};
console.log(JSON.stringify(manifest, null, 2));
