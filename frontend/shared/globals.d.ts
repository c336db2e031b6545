/** Set by Django's translation catalogue. */
declare const django: {
  gettext(text: string): string;
  ngettext(singular: string, plural: string, count: number): string;
};

/** Set by Plotly's script, once plots.js has loaded it. */
declare const Plotly: any;
