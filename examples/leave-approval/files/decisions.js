/**
 * @typedef {"manager" | "director"} Role
 * @typedef {{ status: "pending" | "approved" | "rejected", approvers: Role[], approvedBy: Role[] }} Request
 */

/**
 * @param {Request} request
 * @param {Role} role
 * @returns {Request}
 */
export function approve(request, role) {
  requireTurn(request, role);
  const approvedBy = [...request.approvedBy, role];
  const waiting = request.approvers.includes("director");
  return { ...request, approvedBy, status: waiting ? "pending" : "approved" };
}

/**
 * @param {Request} request
 * @param {Role} role
 * @returns {Request}
 */
export function reject(request, role) {
  requireTurn(request, role);
  return { ...request, status: "rejected" };
}

/**
 * @param {Request} request
 * @param {Role} role
 */
function requireTurn({ status, approvers, approvedBy }, role) {
  if (status !== "pending") throw new Error(`This request is already ${status}`);
  const next = approvers[approvedBy.length];
  if (role !== next) throw new Error(`This request is waiting for the ${next}`);
}
