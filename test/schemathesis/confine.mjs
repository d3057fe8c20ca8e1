// Loaded before the service, so that a generated address reaches nothing: only the test's own servers can be dialled.
import { Socket } from "node:net";

const reachable = new Set(process.env.REACHABLE_HOSTS.split(","));
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...given) {
  const [{ host, port }] = given.flat();
  if (reachable.has(`${host}:${port}`)) return connect.apply(this, given);
  process.nextTick(() => this.destroy(Object.assign(new Error("Confined by the test."), { code: "ECONNREFUSED" })));
  return this;
};
