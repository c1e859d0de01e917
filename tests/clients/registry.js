// Runs Verdaccio on loopback with no uplink, until stdin ends. It prints the registry's address.

import { once } from 'node:events';
import { runServer } from 'verdaccio';

const [folder] = process.argv.slice(2);
const server = await runServer({
  configPath: `${folder}/config.yaml`,
  storage: folder,
  uplinks: {},
  web: { enable: false },
  packages: { '**': { access: '$all', publish: '$all' } },
  log: { type: 'stdout', level: 'silent' },
});
await once(server.listen(0, '127.0.0.1'), 'listening');
console.log(`http://127.0.0.1:${server.address().port}`);
process.stdin.resume().on('end', () => process.exit());
