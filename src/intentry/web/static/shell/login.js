import { useState } from "preact/hooks";
import { Button } from "../components/button.js";
import { TextField } from "../components/fields.js";
import { Notice } from "../components/states.js";
import { post } from "../lib/api.js";
import { html } from "../lib/html.js";
import { Logo } from "./sidebar.js";

export function Login() {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [error, setError] = useState(null);

  function signIn(event) {
    event.preventDefault();
    // A fresh page holds nothing of whoever was here before, and takes up this person's unsent changes.
    post("session", { name, password }).then(() => location.reload(), setError);
  }

  return html`
    <main class="login">
      <form class="stack" onSubmit=${signIn}>
        <${Logo} />
        <h1>Sign in to Intentry</h1>
        <${TextField} label="Name" autocomplete="username" autofocus required value=${name} onChange=${setName} />
        <${TextField}
          label="Password"
          type="password"
          autocomplete="current-password"
          required
          value=${password}
          onChange=${setPassword}
        />
        ${error && html`<${Notice} tone="danger">${error.message}<//>`}
        <${Button} kind="primary" type="submit">Sign in<//>
      </form>
    </main>
  `;
}
