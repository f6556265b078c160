// The chat's exchanges, in the tab's own storage: a reload keeps them, and closing the tab ends them.
import { session } from "./api.js";

const KEPT = 50;
const PREFIX = "chat ";
const key = () => PREFIX + JSON.stringify([session.user, session.channel]);
let exchanges = null;

export const keptChat = () => (exchanges ??= JSON.parse(sessionStorage.getItem(key()) ?? "[]"));

export function keepChat(question, answer) {
  exchanges = [...keptChat(), [question, answer]].slice(-KEPT);
  for (let first = 0; first <= exchanges.length; first++) {
    try {
      return sessionStorage.setItem(key(), JSON.stringify(exchanges.slice(first)));
    } catch {
      // The storage is full, so the oldest go.
    }
  }
}

export function clearChat() {
  exchanges = [];
  sessionStorage.removeItem(key());
}

/** After forgetting a memory that any conversation may have quoted. */
export function clearEveryChat() {
  exchanges = [];
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
}
