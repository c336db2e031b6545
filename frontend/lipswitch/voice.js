/** Speech by the device's own voices. The others send the text to their maker's servers, so they are never used. */

const CHOICE_KEY = "lipweb.voice";

function localVoices() {
  return (globalThis.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService);
}

function chosenVoice() {
  const voices = localVoices();
  const inLanguage = voices.filter((voice) => voice.lang.startsWith(document.documentElement.lang.slice(0, 2)));
  const remembered = voices.find((voice) => voice.voiceURI === localStorage.getItem(CHOICE_KEY));
  return remembered ?? inLanguage.find((voice) => voice.default) ?? inLanguage[0] ?? voices[0];
}

/** @param {string} words */
export function speak(words) {
  const voice = chosenVoice();
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
}

/** Keeps the list up to date, since browsers load their voices late.
 * @param {HTMLSelectElement} select @param {(hasVoice: boolean) => void} onListed */
export function offerVoices(select, onListed) {
  const list = () => {
    const chosen = chosenVoice()?.voiceURI;
    select.replaceChildren(...localVoices().map(({ name, lang, voiceURI }) => new Option(`${name} (${lang})`, voiceURI, false, voiceURI === chosen)));
    onListed(Boolean(chosen));
  };
  select.onchange = () => localStorage.setItem(CHOICE_KEY, select.value);
  globalThis.speechSynthesis?.addEventListener("voiceschanged", list);
  list();
}
