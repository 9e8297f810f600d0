/** @import { Jobs } from "../capture/jobs.js" */
/** @import { Editor } from "../editor.js" */
/** @import { Say, Turn } from "../service/types.js" */
/** @import { Camera } from "../viewport/camera.js" */
import { followingCard } from "../capture/card.js";
import { byId, fill } from "../lib/dom.js";
import { Signal, watchAll } from "../lib/signal.js";
import { toast, toastError } from "../lib/toast.js";
import { perform } from "../objects/actions.js";
import * as api from "../service/api.js";
import { saveExport } from "../shell/export.js";
import { verdictButtons } from "../viewport/preview.js";
import { mountComposer } from "./composer.js";
import { mountModelNotice } from "./model-notice.js";
import { showSuggestions } from "./suggestions.js";
import { TurnView } from "./turn.js";

const RESTORED_TURNS = 100;

/**
 * @param {Editor} editor
 * @param {Camera} camera
 * @param {Jobs} jobs
 */
export function mountChat(editor, camera, jobs) {
  const { stream } = editor;
  const log = byId("turns", HTMLElement);
  const busy = new Signal(false);
  /** @type {Map<number, TurnView>} By turn id. */
  const finished = new Map();
  /** @type {Map<string, TurnView>} By request id. */
  const running = new Map();
  /** @type {{text: string, begun: boolean} | null} This page's request, until it is answered. */
  let sent = null;
  /** @type {Say | null} This page's latest request. Consent is for that, whatever has been selected since. */
  let latest = null;
  const giveBack = mountComposer(editor, busy, say);
  mountModelNotice(editor);

  /**
   * @param {string} text
   * @param {Partial<Say>} given In place of what the page has now.
   */
  function say(text, given = {}) {
    if (stream.connection.value !== "live") toast("Not sent: the service is not connected yet.", "alert");
    else if (busy.value) toast("Not sent: a request is still running. Wait for it, or press Stop.", "alert");
    if (stream.connection.value !== "live" || busy.value) return false;
    const preview = byId("preview-first", HTMLInputElement).checked;
    const [selection, point] = [editor.selection.value, editor.point.value];
    latest = { type: "message", text, view: camera.view, selection, point, preview, ...given };
    stream.send(latest);
    sent = { text, begun: false };
    busy.value = true;
    byId("conversation", HTMLElement).scrollTop = 0; // the end, since the column is reversed
    return true;
  }

  function refresh() {
    const answered = [...finished].sort(([a], [b]) => a - b).map(([, view]) => view);
    const views = [...answered, ...running.values()];
    // Turns that are already in place are left alone, so that they keep their focus and are not read out again.
    const inPlace = [...log.children].every((child, index) => child === views[index]?.element);
    if (!inPlace) fill(log);
    log.append(...views.slice(log.childElementCount).map((view) => view.element));
    for (const view of views.slice(0, -1)) view.closeQuestion();
    busy.value = running.size > 0 || sent !== null;
    byId("welcome", HTMLElement).hidden = views.length > 0;
    showSuggestions(
      editor,
      views.map((view) => view.text),
      say,
    );
    byId("suggestions", HTMLElement).hidden =
      busy.value || editor.candidates.value.length > 0 || editor.preview.value !== null;
  }

  /** @param {string} text */
  function newView(text) {
    return new TurnView(text, {
      choose({ id }) {
        editor.select([id], editor.point.value);
        say(text, { selection: [id] });
      },
      pick: (number) => say(String(number)),
      allow(consent) {
        const asked = latest?.text === text ? latest : null;
        // What cannot be undone cannot be previewed either.
        say(text, { ...asked, consent: [...(asked?.consent ?? []), ...consent], preview: false });
      },
      name: (ids) => editor.named(ids),
      apply: (outcome) => perform(editor, "apply_outcome", { outcome }),
      download: (path, revision) => saveExport(editor.id, path, new URLSearchParams({ revision })).catch(toastError),
      follow: (job) => followingCard(jobs, job),
      decide: (preview) => verdictButtons(editor, preview),
      reword() {
        giveBack(text);
        byId("request", HTMLElement).focus();
      },
    });
  }

  /**
   * A preview's turn comes a second time when it is accepted.
   * @param {Turn} turn
   * @param {TurnView} [begun]
   */
  function finish(turn, begun) {
    const known = finished.get(turn.id);
    if (known && (known.reply?.status !== "preview" || turn.reply.status === "preview")) return;
    const view = known ?? begun ?? newView(turn.text);
    view.finish(turn.reply, editor.preview.value);
    finished.set(turn.id, view);
    if (!known && turn.text === sent?.text) sent = null;
  }

  function abandonSent() {
    if (sent) giveBack(sent.text);
    sent = null;
  }

  stream.on("scene", async () => {
    const interrupted = sent;
    running.clear();
    const turns = await api.conversation(editor.id, RESTORED_TURNS).catch(toastError);
    const last = turns?.at(-1);
    // A question that was open when the page was left is still open, unless the scene has moved on.
    if (last && !finished.has(last.id) && !running.size && last.reply.revision === editor.scene.value?.revision) {
      editor.candidates.value = last.reply.candidates.map(({ id }) => id);
    }
    for (const turn of turns ?? []) finish(turn);
    const stillRunning = [...running.values()].some((view) => view.text === sent?.text);
    if (sent && sent === interrupted && !stillRunning) {
      abandonSent();
      toast("The connection was lost before your request was answered. It is back in the box.", "alert");
    }
    refresh();
  });
  stream.on("request", ({ request, text }) => {
    if (text === sent?.text) sent.begun = true;
    running.set(request, newView(text));
    editor.candidates.value = [];
    refresh();
  });
  stream.on("step", ({ request, step }) => running.get(request)?.addStep(step));
  stream.on("progress", ({ request, text, fraction }) => running.get(request ?? "")?.showProgress(text, fraction));
  stream.on("reply", ({ request, turn }) => {
    finish(turn, running.get(request));
    running.delete(request);
    editor.candidates.value = turn.reply.candidates.map(({ id }) => id);
    refresh();
    // A finding can be taller than the column, and begins with its answer.
    const isAtEnd = byId("conversation", HTMLElement).scrollTop > -1;
    if (isAtEnd) finished.get(turn.id)?.element.querySelector(".finding")?.scrollIntoView();
  });
  editor.preview.watch((preview) => {
    for (const view of finished.values()) view.followPreview(preview);
    if (finished.size) refresh();
  });
  watchAll(
    [editor.explored, editor.actors],
    () => finished.size + byId("suggestions", HTMLElement).childElementCount && refresh(),
  );
  stream.on("error", () => {
    if (!sent || sent.begun) return;
    abandonSent();
    refresh();
  });
  editor.selection.watch(() => {
    if (!editor.candidates.value.length) return;
    editor.candidates.value = [];
    refresh();
  });
}
