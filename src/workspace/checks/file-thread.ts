// The thread that checks one large file, which would otherwise hold up every task's clicks.
import { parentPort, workerData } from "node:worker_threads";
import { contentProblem, type FileCheck } from "./file-content.js";

const { check, bytes } = workerData as { check: FileCheck; bytes: Uint8Array };
parentPort?.postMessage(await contentProblem(check, bytes));
