import { parentPort, workerData } from "node:worker_threads";
import { htmlText } from "./html.js";

parentPort?.postMessage(htmlText(workerData as string));
