// What this server says about itself.

import { get } from "./api.js";

export let service;

export async function loadService() {
  service ??= await get("/service");
}
