// A bad network, between a client and a clock or a hall.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";

/**
 * Each request that changes something meets the next of `fates`, and passes untouched when there are none:
 * - "drop" delivers it and loses the reply;
 * - "repeat" delivers it three times at once;
 * - "stall" keeps it in `stalled` until `release` is called, and delivers it even if its client has gone;
 * - "lose" keeps it there too, and hangs up on its client.
 * Every such request is kept in `seen`, and `replay` delivers them all once more.
 */
export async function startProxy(t, target) {
  const { hostname: host, port } = new URL(target);
  const [fates, seen, stalled, sockets] = [[], [], [], new Set()];

  async function deliver({ method, url: path, headers, body }) {
    const [reply] = await once(forward({ host, port, method, path, headers, agent: false }).end(body), "response");
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  }

  const server = createServer(async (incoming, response) => {
    try {
      const request = { method: incoming.method, url: incoming.url, headers: incoming.headers, body: await buffer(incoming) };
      const changes = !["GET", "OPTIONS"].includes(request.method);
      const fate = changes && seen.push(request) && fates.shift();
      if (fate === "lose") response.destroy();
      if (fate === "stall" || fate === "lose") await new Promise((resolve) => stalled.push(resolve));
      const [reply] = await Promise.all(Array.from({ length: fate === "repeat" ? 3 : 1 }, () => deliver(request)));
      if (fate === "drop") response.destroy();
      else response.writeHead(reply.status, reply.headers).end(reply.body);
    } catch {
      response.destroy();
    }
  });
  server.on("upgrade", ({ url, rawHeaders }, client) => {
    const onward = connect(port, host);
    onward.write(`GET ${url} HTTP/1.1\r\n${rawHeaders.map((text, index) => text + (index % 2 ? "\r\n" : ": ")).join("")}\r\n`);
    client.pipe(onward).pipe(client);
    for (const socket of [client, onward]) sockets.add(socket.on("error", () => [client, onward].forEach((each) => each.destroy())));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close().closeAllConnections();
    sockets.forEach((socket) => socket.destroy());
  });
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    fates,
    seen,
    stalled,
    release: () => stalled.splice(0).forEach((resolve) => resolve()),
    replay: () => Promise.all(seen.map(deliver)),
    /** The WebSockets that are open carry nothing more, and are not closed. */
    silence: () => sockets.forEach((socket) => socket.unpipe()),
  };
}
