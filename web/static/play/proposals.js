// Remembers on this device that the player has declined the ranking that was proposed for a hand.

import { needsRanking } from "./hand-mode.js";
import { session } from "./session.js";

/** @param {string} gameId */
const key = (gameId) => `declined ${gameId} ${session.get()?.username}`;

/** Return whether a new hand waits to be ranked. @param {Game} game */
export const awaitsRanking = ({ id, you }) =>
  needsRanking(you) && localStorage.getItem(key(id)) !== String(you?.hand_version);

/** @param {Game} game */
export const declineProposal = ({ id, you }) =>
  needsRanking(you) && localStorage.setItem(key(id), String(you?.hand_version));

/** @param {Game} game */
export const forgetProposals = ({ id }) => localStorage.removeItem(key(id));
