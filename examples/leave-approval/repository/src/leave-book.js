/** @typedef {{ employee: string, from: string, to: string }} Leave */

/** A team's leave requests. */
export class LeaveBook {
  #requests = new Map();

  /** @param {Leave} leave */
  submit({ employee, from, to }) {
    if (!(Date.parse(from) <= Date.parse(to))) throw new RangeError(`${from} to ${to} is not a period`);
    const id = this.#requests.size + 1;
    return this.#save({ id, employee, from, to, status: "pending" });
  }

  /** @param {number} id */
  get(id) {
    const request = this.#requests.get(id);
    if (!request) throw new RangeError(`There is no request ${id}`);
    return request;
  }

  #save(request) {
    this.#requests.set(request.id, Object.freeze(request));
    return request;
  }
}
