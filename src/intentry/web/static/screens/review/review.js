// The editor's desk: what labellers passed on, where they disagree, and how far they agree.

import { Tabs, tabsOf } from "../../components/button.js";
import { Screen } from "../../components/layout.js";
import { Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { link, useQuery } from "../../lib/router.js";
import { Agreement } from "./agreement.js";
import { Disagreements, Notes } from "./cases.js";

export function Review() {
  const notes = useData("notes");
  const disagreements = useData("disagreements");
  const views = {
    notes: {
      label: "Passed on",
      count: notes.data?.length,
      content: html`<${Loaded} answer=${notes}>${(open) => html`<${Notes} notes=${open} />`}<//>`,
    },
    disagreements: {
      label: "Disagreements",
      count: disagreements.data?.total,
      content: html`<${Loaded} answer=${disagreements}>${(page) => html`<${Disagreements} ...${page} />`}<//>`,
    },
    agreement: { label: "Agreement", content: html`<${Agreement} />` },
  };
  const { view } = useQuery();
  const current = view in views ? view : "notes";
  const tabs = tabsOf(views, current, (name) => link("/review", { view: name }));
  const tools = html`<${Tabs} label="Views" tabs=${tabs} />`;
  return html`<${Screen} title="Review" tools=${tools}>${views[current].content}<//>`;
}
