// Prints what the TypeScript SDK's client is asked, and what it hears.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { SSEClientTransport } = require("@modelcontextprotocol/sdk/client/sse.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");
const { ElicitRequestSchema, ResourceUpdatedNotificationSchema } = require("@modelcontextprotocol/sdk/types.js");

async function main(url, script) {
  const client = new Client({ name: "typescript", version: "1" }, { capabilities: { elicitation: {} } });
  const seen = { asked: [] };
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    const [[key, field]] = Object.entries(params.requestedSchema.properties);
    seen.asked.push(field.enumNames);
    return { action: "accept", content: { [key]: field.enum.at(-1) } };
  });
  const updated = new Promise((resolve) => client.setNotificationHandler(ResourceUpdatedNotificationSchema, resolve));
  const Transport = url.endsWith("/sse") ? SSEClientTransport : StreamableHTTPClientTransport;
  const requestInit = { headers: { Authorization: process.env.AUTHORIZATION } };
  await client.connect(new Transport(new URL(url), { requestInit }));

  const found = await client.callTool({ name: "checkAttendance", arguments: script.question });
  seen.about = found.structuredContent.employeeId;
  await client.subscribeResource({ uri: script.uri });
  await client.callTool({ name: "bookMeetingRoom", arguments: script.booking });
  seen.heard = (await updated).params.uri;
  const { bookings } = JSON.parse((await client.readResource({ uri: seen.heard })).contents[0].text);
  seen.read = bookings.map((booking) => booking.subject);
  await client.close();
  console.log(JSON.stringify(seen));
}

main(process.argv[2], JSON.parse(process.argv[3]));
