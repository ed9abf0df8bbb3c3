// Reports the pointer, keys and controls to Python, with one request in flight. What the hand does
// meanwhile waits in a queue, and a request is repeated until it is answered, so nothing is lost.

const RETRY_MS = 1000, TRAIL_MS = 60;
const views = new WeakMap();

class View {
  queue = [];
  batch = null;
  frames = 0;
  isStale = true;

  constructor(parent) {
    this.root = Object.assign(document.createElement("div"), { className: "live" });
    parent.append(this.root);
    this.resizing = new ResizeObserver(() => this.askIfResized());
    this.listen();
  }

  // Runs whenever the page has run or the theme has changed.
  refresh(component) {
    this.component = component;
    const style = getComputedStyle(this.root);
    const paper = style.getPropertyValue("--st-background-color");
    this.theme = { ink: style.color, paper, font: style.fontFamily };
    if (!this.frames) this.show(component.data.picture);
    for (const canvas of this.root.querySelectorAll("canvas")) paint(canvas, this.theme);
    if (this.token !== component.data.token || !this.socket) this.connect();
    this.ask();
  }

  connect() {
    this.hangUp();
    this.token = this.component.data.token;
    const address = new URL(this.component.data.path, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = Object.assign(new WebSocket(address), {
      onopen: () => (this.batch ? this.send() : this.ask()),
      onmessage: (message) => this.receive(JSON.parse(message.data)),
      onclose: ({ code }) => {
        this.hangUp();
        this.root.dataset.waiting = "";
        if (code === this.component.data.gone) this.save();
        this.timer = setTimeout(() => this.connect(), RETRY_MS);
      },
    });
  }

  hangUp() {
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onclose: null, onmessage: null }).close();
    this.socket = null;
  }

  save() {
    this.component.setTriggerValue("released", Math.random());
  }

  ask(event) {
    if (event) this.queue.push(event);
    this.isStale = true;
    if (this.batch || this.socket?.readyState !== WebSocket.OPEN) return;
    const events = this.queue.splice(0, this.component.data.mostEvents);
    this.batch = { batch: String(Math.random()), events };
    this.isStale = this.queue.length > 0;
    this.send();
  }

  send() {
    this.root.setAttribute("aria-busy", true);
    this.screen = this.measure();
    this.socket.send(JSON.stringify({ token: this.token, screen: this.screen, ...this.batch }));
  }

  receive(reply) {
    this.batch = null;
    delete this.root.dataset.waiting;
    if (this.isStale) this.ask(); // Python starts on the next frame while this one is drawn
    this.show(reply.picture);
    this.root.dataset.frames = ++this.frames;
    if (reply.save) this.save();
    clearTimeout(this.timer);
    if (reply.again) this.timer = setTimeout(() => this.ask(), TRAIL_MS);
    const isResting = !this.batch && !this.held;
    if (isResting || this.held?.target.matches("canvas")) {
      for (const control of this.root.querySelectorAll("input, select")) {
        control.value = control.getAttribute("value");
      }
    }
    if (!isResting) return;
    this.root.setAttribute("aria-busy", reply.again);
    this.askIfResized();
  }

  show(picture) {
    patch(this.root, [picture], this);
    const isAhead = this.root.firstChild.matches(".ahead"); // the page's styles cannot see in here
    this.root.getRootNode().host.toggleAttribute("data-ahead", isAhead);
    for (const canvas of this.canvases()) {
      if (!canvas.isWatched) this.resizing.observe(Object.assign(canvas, { isWatched: true }));
    }
  }

  canvases() {
    return [...this.root.querySelectorAll("canvas[data-name]")];
  }

  measure() {
    const shown = this.canvases().filter((canvas) => canvas.clientWidth && canvas.clientHeight);
    const sizes = shown.map((c) => [c.dataset.name, [c.clientWidth, c.clientHeight]]);
    const font = parseFloat(getComputedStyle(this.root).fontSize);
    return { sizes: Object.fromEntries(sizes), font };
  }

  askIfResized() {
    if (JSON.stringify(this.measure()) !== JSON.stringify(this.screen)) this.ask();
  }

  listen() {
    const on = (type, listener) => this.root.addEventListener(type, listener);
    const point = (kind, canvas, { clientX, clientY }) => {
      const box = canvas.getBoundingClientRect();
      this.ask({ kind, name: canvas.dataset.name, x: clientX - box.left, y: clientY - box.top });
    };
    const report = (kind, control) => {
      if (control?.dataset.name) this.ask({ kind, name: control.dataset.name, value: control.value });
    };
    on("pointerdown", (event) => {
      const { target } = event;
      const isSecondFinger = this.held && this.held.pointer !== event.pointerId;
      if (isSecondFinger || event.button || !target.matches(".draggable, input")) return;
      this.held = { target, pointer: event.pointerId };
      if (target.matches("input")) return;
      target.setPointerCapture(event.pointerId);
      point("press", target, event);
    });
    on("pointermove", (event) => {
      if (this.held?.pointer !== event.pointerId || this.held.target.matches("input")) return;
      point("drag", this.held.target, event);
    });
    for (const [type, kind] of [["pointerup", "release"], ["pointercancel", "cancel"]]) {
      on(type, (event) => {
        if (this.held?.pointer !== event.pointerId) return;
        const { target } = this.held;
        this.held = null;
        // A slider that ends where it began fires no change, yet it has been let go.
        if (target.matches("input")) report("choose", target);
        else point(kind, target, event);
      });
    }
    on("input", ({ target }) => report(this.held ? "slide" : "choose", target));
    on("click", ({ target }) => {
      if (target.matches(".save")) savePicture(target.parentNode, this.theme);
      else report("choose", target.closest("button"));
    });
    on("keydown", (event) => {
      const chord = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}`;
      // A Latin letter counts as itself wherever it lies, and any other key by its place.
      const key = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
      const value = `${event.altKey ? "alt+" : ""}${chord}${key}`;
      const owner = event.target.closest(`[data-keys~="${value}"]`);
      if (!owner || event.target.matches("select")) return;
      event.preventDefault();
      event.stopPropagation();
      this.ask({ kind: "key", name: owner.dataset.name ?? "", value });
    });
  }

  close() {
    this.hangUp();
    this.resizing.disconnect();
    this.root.remove();
  }
}

export default function (component) {
  const parent = component.parentElement;
  if (!views.has(parent)) views.set(parent, new View(parent));
  const view = views.get(parent);
  view.refresh(component);
  return () => {
    view.close();
    views.delete(parent);
  };
}
