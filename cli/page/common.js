"use strict";
// Everything from a mesh or a report reaches the page through text nodes, never as markup.
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const whole = new Intl.NumberFormat("en").format;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick });
}

const pairs = facts => facts.flatMap(([label, text]) => [element("dt", "", label), element("dd", "", text)]);
const bytesOf = base64 => Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
