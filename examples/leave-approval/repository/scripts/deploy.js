// This example has no staging server, so its deploy ends after the smoke test.
import { LeaveBook } from "../src/leave-book.js";

const request = new LeaveBook().submit({ employee: "E1", from: "2027-03-01", to: "2027-03-05" });
console.log(`Smoke test passed: ${JSON.stringify(request)}`);
