// Places an order, which waits for a person: `node order.js CHECKOUT_URL`.

import { Client } from 'jawb';

const tab = await new Client().open(process.argv[2]);
await tab.fill('Deliver to', '1 Harbour Road');

let reply = await tab.click('Place order');
while (reply.hold) {
  console.log(`To pay ${reply.hold.summary?.amount ?? 'an unknown amount'}, run: jawb confirm ${reply.hold.pending}`);
  reply = await reply.hold;
}
for (const { code, message } of reply.warnings) console.log(`${code}: ${message}`);
console.log('The order was sent. The tab is at', reply.result.url);
await tab.close();
