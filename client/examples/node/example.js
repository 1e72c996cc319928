// Calls puzzled from Node: node example.js ADDRESS
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

/** @typedef {{outcome: string, limit: string, blankMoves: string}} SolveResponse */

const files = ["puzzle/v1/puzzle.proto", "google/rpc/status.proto", "google/rpc/error_details.proto"];
const protos = loadSync(files, {
  includeDirs: [process.env.PUZZLE_PROTOS ?? fileURLToPath(new URL("../../../proto", import.meta.url))],
  enums: String,
  defaults: true,
});
const api = /** @type {any} */ (grpc.loadPackageDefinition(protos));
// Without this option, gRPC sends even loopback calls to the proxy that $http_proxy names.
const solver = new api.puzzle.v1.PuzzleSolver(process.argv[2], grpc.credentials.createInsecure(), {
  "grpc.enable_http_proxy": 0,
});
/** @type {(request: object, options?: grpc.CallOptions) => Promise<SolveResponse>} */
const solve = promisify(solver.solve.bind(solver));

/** @type {(side: number, tiles: number[]) => object} */
const request = (side, tiles) => ({ board: { width: side, height: side, tiles } });
// A 7x7 board in reverse: nobody can prove its shortest solution.
const hard = request(7, Array.from({ length: 49 }, (_, cell) => 48 - cell));

// Solve.
const easy = await solve(request(3, [1, 0, 3, 4, 2, 5, 7, 8, 6]));
console.log("solve:", easy.outcome, easy.blankMoves);

// A batch. Answers come in order, and a bad board fails alone.
const batch = solver.solveBatch();
for (const tiles of [[1, 2, 0, 3], [1, 1, 2, 0], [2, 1, 3, 0]]) {
  batch.write({ request: request(2, tiles) });
}
for await (const { response, error } of batch.end()) {
  console.log("batch:", error ? error.reason : response.outcome);
}

// Progress.
for await (const news of solver.watchSolve({ request: { ...hard, limits: { seconds: 0.5 } } })) {
  if (news.progress) console.log("progress: at least", news.progress.lowerBound);
  else console.log("progress: ended with", news.response.blankMoves.length);
}

// A deadline. The search ends just before it, so its best solution still arrives.
const best = await solve(hard, { deadline: Date.now() + 1000 });
console.log("deadline:", best.outcome, best.limit);

// An error's details.
await solve(request(2, [1, 1, 2, 0])).catch((/** @type {grpc.ServiceError} */ error) => {
  const { Status, ErrorInfo, BadRequest } = api.google.rpc;
  /** @type {{type_url: string, value: Buffer}[]} */
  const details = Status.deserialize(error.metadata.get("grpc-status-details-bin")[0]).details;
  /** @type {(name: string) => Buffer | undefined} */
  const find = (name) => details.find((detail) => detail.type_url.endsWith(name))?.value;
  const { reason } = ErrorInfo.deserialize(find("ErrorInfo"));
  const { fieldViolations } = BadRequest.deserialize(find("BadRequest"));
  console.log("error:", grpc.status[error.code], reason, fieldViolations[0].field);
});

solver.close();
