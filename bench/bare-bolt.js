// The baseline for an acknowledgement: Bolt acknowledges each event, and the listener does nothing.
import { App, LogLevel } from "@slack/bolt";
import { offer } from "./child.js";

const app = new App({
  token: process.env.SLACK_BOT_TOKEN,
  appToken: process.env.SLACK_APP_TOKEN,
  socketMode: true,
  clientOptions: { slackApiUrl: process.env.SLACK_API_URL },
  logLevel: LogLevel.ERROR,
});
app.message(async () => {});
await app.start();
offer({});
