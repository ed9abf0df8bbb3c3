// Shows the elements and shapes that Python sends. This file and hand.js are joined into one module.

const bytes = (text) => {
  const letters = atob(text), values = new Uint8ClampedArray(letters.length);
  for (let i = 0; i < letters.length; i++) values[i] = letters.charCodeAt(i);
  return values;
};

function eachPoint(shape, visit) {
  const values = new Float32Array(bytes(shape.points).buffer);
  for (let i = 0; i < values.length; i += 2) visit(values[i], values[i + 1]);
}

function finish(pen, shape, path) {
  if (shape.fill) pen.fill(path);
  if (shape.stroke) pen.stroke(path);
}

const SHAPES = {
  line(pen, shape) {
    const path = new Path2D();
    let joined = false;
    eachPoint(shape, (x, y) => {
      path[joined ? "lineTo" : "moveTo"](x, y);
      joined = !Number.isNaN(x) && !Number.isNaN(y);
    });
    finish(pen, shape, path);
  },
  box(pen, shape) {
    const path = new Path2D();
    path.roundRect(...shape.place, shape.radius);
    finish(pen, shape, path);
  },
  marks(pen, shape) {
    const path = new Path2D(), origin = pen.getTransform();
    path.addPath(new Path2D(shape.outline), new DOMMatrix().scale(shape.radius));
    eachPoint(shape, (x, y) => {
      if (Number.isNaN(x) || Number.isNaN(y)) return;
      pen.translate(x, y);
      finish(pen, shape, path);
      pen.setTransform(origin);
    });
  },
  text(pen, shape, theme) {
    pen.font = `${shape.weight ?? 400} ${shape.size}px ${theme.font}`;
    pen.textAlign = shape.align ?? "center";
    pen.translate(...shape.place);
    pen.setTransform(pen.getTransform().rotate(shape.angle ?? 0));
    if (shape.stroke) pen.strokeText(shape.text, 0, 0);
    pen.fillText(shape.text, 0, 0);
  },
  image(pen, shape) {
    const palette = new Uint32Array(bytes(shape.palette).buffer);
    const colours = new Uint32Array(bytes(shape.pixels)).map((number) => palette[number]);
    const pixels = new ImageData(new Uint8ClampedArray(colours.buffer), shape.columns);
    const sheet = new OffscreenCanvas(pixels.width, pixels.height);
    sheet.getContext("2d").putImageData(pixels, 0, 0);
    pen.drawImage(sheet, ...shape.place);
  },
};

function paint(canvas, theme) {
  const [width, height] = canvas.drawing.size, pen = canvas.getContext("2d");
  const across = Math.round(width * devicePixelRatio), down = Math.round(height * devicePixelRatio);
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  Object.assign(pen, { lineJoin: "round", lineCap: "round", textBaseline: "middle" });
  pen.save();
  for (const shape of canvas.drawing.shapes) {
    if (shape.shape === "clip") {
      pen.restore();
      pen.save();
      pen.beginPath();
      pen.roundRect(...shape.place, shape.radius);
      pen.clip();
      continue;
    }
    pen.save();
    pen.globalAlpha = shape.alpha ?? 1;
    pen.lineWidth = shape.width ?? 1;
    pen.setLineDash(shape.dash ?? []);
    if (shape.fill) pen.fillStyle = theme[shape.fill] ?? shape.fill;
    if (shape.stroke) pen.strokeStyle = theme[shape.stroke] ?? shape.stroke;
    SHAPES[shape.shape](pen, shape, theme);
    pen.restore();
  }
  pen.restore();
}

// Make a parent's children match. Elements are reused, so focus and a held pointer stay put.
// A null child has not changed, and a string is only ever text.
function patch(parent, children, view) {
  children.forEach((child, place) => {
    if (child === null) return;
    let shown = parent.childNodes[place];
    const isText = typeof child === "string";
    if (shown?.nodeName.toLowerCase() !== (isText ? "#text" : child[0])) {
      const made = isText ? document.createTextNode("") : document.createElement(child[0]);
      if (shown) shown.replaceWith(made);
      else parent.append(made);
      shown = made;
    }
    if (isText) shown.data = child;
    else update(shown, child[1], child[2], view);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function update(element, { drawing, ...attributes }, children, view) {
  for (const name of element.named ?? []) if (!(name in attributes)) element.removeAttribute(name);
  element.named = Object.keys(attributes);
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  patch(element, children, view);
  if (drawing) {
    element.drawing = drawing;
    paint(element, view.theme);
  }
}

// Download a chart as it stands, with its legend, on the page's own background.
function savePicture(chart, theme) {
  const frame = chart.getBoundingClientRect(), sheet = document.createElement("canvas");
  [sheet.width, sheet.height] = [frame.width * devicePixelRatio, frame.height * devicePixelRatio];
  const pen = sheet.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, frame.width, frame.height);
  pen.translate(-frame.left, -frame.top);
  Object.assign(pen, { fillStyle: theme.ink, textBaseline: "middle" });
  for (const canvas of chart.querySelectorAll("canvas")) {
    const box = canvas.getBoundingClientRect();
    pen.drawImage(canvas, box.left, box.top, box.width, box.height);
    if (!canvas.matches(".key")) continue;
    pen.font = `${getComputedStyle(canvas).fontSize} ${theme.font}`;
    pen.fillText(canvas.parentNode.textContent, box.right + 4, box.top + box.height / 2);
  }
  const link = { href: sheet.toDataURL(), download: "chart.png" };
  Object.assign(document.createElement("a"), link).click();
}
