"use strict";
// The page is whole without this script, which hides all but what the reader has reached.

const byId = (id) => document.getElementById(id);
const switches = [...document.querySelectorAll("button[aria-controls]")];
const choices = [...document.querySelectorAll(".choice")];

function showState(id) {
  for (const state of document.querySelectorAll(".state")) {
    state.classList.toggle("away", state.id !== id);
  }
  for (const button of switches) {
    button.setAttribute("aria-pressed", button.getAttribute("aria-controls") === id);
  }
}

// On a phone the pictures lie under each other, and under the buttons.
function bringIntoSight(id) {
  const picture = byId(id).lastElementChild;
  if (picture.getBoundingClientRect().top > 0.6 * window.innerHeight) {
    picture.scrollIntoView({ block: "nearest" });
  }
}

function leadingNumber(text) {
  const match = text.match(/^\d+(,\d{3})*(\.\d+)?/);
  return match && Number(match[0].replaceAll(",", ""));
}

// Judges as `Prediction.is_right` does: it returns null for words, which only a person can judge.
function isRight(guess, truth) {
  if (choices.length) {
    return guess === truth;
  }
  if (guess.toLowerCase() === truth.toLowerCase()) {
    return true;
  }
  const numbers = [leadingNumber(guess), leadingNumber(truth)];
  return numbers.includes(null) ? null : numbers[0] === numbers[1];
}

function conceal(isConcealing) {
  byId("results").hidden = isConcealing;
  byId("concealed").hidden = byId("skip").hidden = !isConcealing;
  for (const control of byId("prediction").querySelectorAll("button, input")) {
    control.disabled = !isConcealing;
  }
}

function predict(guess) {
  const verdict = isRight(guess, byId("truth").textContent);
  byId("predicted").textContent = guess;
  if (verdict !== null) {
    byId("verdict").textContent = verdict ? "✓ right" : "✗ wrong";
  }
  conceal(false);
  byId("outcome").hidden = false;
  byId("outcome").focus();
}

function takeGuess() {
  const guess = byId("guess").value.trim();
  if (guess) {
    predict(guess);
  } else {
    byId("guess").focus();
  }
}

showState("opening");
for (const button of switches) {
  button.disabled = button.hidden = false;
  button.addEventListener("click", () => {
    showState(button.getAttribute("aria-controls"));
    bringIntoSight(button.getAttribute("aria-controls"));
  });
}

if (byId("prediction")) {
  conceal(true);
  for (const choice of choices) {
    choice.addEventListener("click", () => {
      choice.classList.add("chosen");
      predict(choice.textContent);
    });
  }
  byId("predict")?.addEventListener("click", takeGuess);
  byId("guess")?.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      takeGuess();
    }
  });
  byId("skip").addEventListener("click", () => {
    conceal(false);
    byId("results").focus();
  });
}
