/** Narrows the caseload as a name is typed, whatever its accents or letter case. */

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

const search = document.querySelector("#search");
if (search instanceof HTMLInputElement) {
  search.oninput = () => {
    for (const row of document.querySelectorAll("#caseload tbody tr")) {
      row.toggleAttribute("hidden", !plain(row.querySelector("a")?.text ?? "").includes(plain(search.value)));
    }
  };
}
