import { z } from "zod";
import type { ViewContent } from "./blocks.js";
import { type Answer, encoded, type Method, method, type Parts } from "./method.js";
import { APP, type Json, TEAM, type View } from "./shapes.js";
import { newId, type Team } from "./team.js";
import { type Refusal, refuse, validateView, withIds } from "./validate.js";

const MODAL_DEPTH = 3;
const limits = { perMinute: 100 };
const view = encoded(z.unknown());
const hash = z.string().optional();
const triggered = z.object({ trigger_id: z.string(), view });

export function viewOnWire(shown: View, values: Json = {}): Json {
  return {
    private_metadata: "",
    callback_id: "",
    ...shown,
    team_id: TEAM.id,
    app_id: APP.id,
    bot_id: APP.botId,
    state: { values },
  };
}

function viewOf(sent: unknown, type: View["type"], place: Partial<View> = {}): View | Refusal {
  const refusal = validateView(sent);
  if (refusal) return refusal;
  const content = sent as ViewContent;
  if (content.type !== type) return refuse("invalid_arguments", `the view's type must be ${type}`);
  const { id = newId("V"), root_view_id = id, previous_view_id = null } = place;
  return { ...content, blocks: withIds(content.blocks), id, root_view_id, previous_view_id, hash: newId("") };
}

/** Shows a modal on top of `below`. */
export function stackModal(team: Team, user: string, below: View[], sent: unknown): Answer {
  if (below.length >= MODAL_DEPTH) return refuse("push_limit_reached");
  const modal = viewOf(sent, "modal", { root_view_id: below[0]?.id, previous_view_id: below.at(-1)?.id });
  if ("error" in modal) return modal;
  team.modals.set(user, [...below, modal]);
  return { view: viewOnWire(modal) };
}

export function replaceModal(team: Team, user: string, previous: View, sent: unknown): Answer {
  const modal = viewOf(sent, "modal", previous);
  if ("error" in modal) return modal;
  team.modals.set(
    user,
    (team.modals.get(user) ?? []).map((each) => (each.id === modal.id ? modal : each)),
  );
  return { view: viewOnWire(modal) };
}

function spendTrigger({ triggers, settings }: Parts, id: string): { user: string } | Refusal {
  const trigger = triggers.get(id);
  if (!trigger) return refuse("invalid_trigger_id");
  if (trigger.used) return refuse("exchanged_trigger_id");
  if (Date.now() - trigger.atMs > settings.deadlineMs) return refuse("expired_trigger_id");
  trigger.used = true;
  return trigger;
}

export const viewMethods: Record<string, Method> = {
  "views.open": method(limits, triggered, (args, parts) => {
    const trigger = spendTrigger(parts, args.trigger_id);
    return "error" in trigger ? trigger : stackModal(parts.team, trigger.user, [], args.view);
  }),

  "views.push": method(limits, triggered, (args, parts) => {
    const trigger = spendTrigger(parts, args.trigger_id);
    if ("error" in trigger) return trigger;
    const below = parts.team.modals.get(trigger.user) ?? [];
    return below.length ? stackModal(parts.team, trigger.user, below, args.view) : refuse("not_found");
  }),

  "views.update": method(
    limits,
    z.object({ view_id: z.string().optional(), external_id: z.string().optional(), view, hash }),
    (args, { team }) => {
      const named = (modal: View): boolean =>
        args.external_id ? modal.external_id === args.external_id : modal.id === args.view_id;
      for (const { id: user } of team.people.all()) {
        const previous = team.modals.get(user)?.find(named);
        if (!previous) continue;
        return args.hash && args.hash !== previous.hash
          ? refuse("hash_conflict")
          : replaceModal(team, user, previous, args.view);
      }
      return refuse("not_found");
    },
  ),

  "views.publish": method(limits, z.object({ user_id: z.string(), view, hash }), (args, { team }) => {
    if (!team.people.get(args.user_id)) return refuse("invalid_arguments", "user_id names nobody");
    const previous = team.homes.get(args.user_id);
    if (args.hash && args.hash !== previous?.hash) return refuse("hash_conflict");
    const home = viewOf(args.view, "home", previous);
    return "error" in home ? home : { view: viewOnWire(team.homes.set(args.user_id, home)) };
  }),
};
