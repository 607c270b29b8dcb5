// Prints what the TypeScript SDK's client sees. It checks each result against the tool's output schema.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main(url, calls) {
  const client = new Client({ name: "typescript", version: "1" });
  const requestInit = { headers: { Authorization: process.env.AUTHORIZATION } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  const { tools } = await client.listTools();
  const seen = { server: client.getServerVersion().name, tools: tools.map((tool) => tool.name), results: [] };
  for (const [name, given] of calls) {
    const onprogress = () => (seen.heardProgress = true);
    const result = await client.callTool({ name, arguments: given }, undefined, { onprogress });
    seen.results.push(result.isError ? null : result.structuredContent);
  }
  seen.rooms = JSON.parse((await client.readResource({ uri: "office://rooms" })).contents[0].text).total;
  await client.close();
  console.log(JSON.stringify(seen));
}

main(process.argv[2], JSON.parse(process.argv[3]));
