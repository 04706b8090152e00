// Runs the companion Worker in workerd before an origin, with a stand-in for Cloudflare's API on the same KV namespace.
const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const [miniflare, worker, origin, addressFile] = process.argv.slice(2);
const { Miniflare, convertV4MiniflareOptions } = require(miniflare);

const module_ = (path) => ({ modules: true, script: readFileSync(path, "utf8"), compatibilityDate: "2026-04-01" });
const kvNamespaces = { SEOBANDIT: "overrides" };
const options = convertV4MiniflareOptions({
  host: "127.0.0.1",
  port: 0,
  cf: false,
  telemetry: { enabled: false },
  upstream: origin,
  workers: [
    { name: "site", ...module_(worker), kvNamespaces },
    { name: "unbound", ...module_(worker), routes: ["*/unbound/*"] },
    { name: "api", ...module_(`${__dirname}/kv_api.js`), kvNamespaces, routes: ["*/client/v4/*"] },
  ],
});
const server = new Miniflare(options);
server.ready.then((url) => {
  writeFileSync(`${addressFile}.new`, url.origin);
  renameSync(`${addressFile}.new`, addressFile);
});
