(options => {
  const button = document.createElement("button");
  const answer = document.createElement("textarea");
  button.textContent = "wamcp: usar a chave de acesso / use the passkey";
  button.style.cssText = "display:block;margin:2em auto;padding:1em;font-size:20px;background:#0b6b52;color:#fff";
  answer.style.cssText = "display:block;margin:auto;width:80%;height:20em;background:#fff;color:#000";
  button.onclick = async () => {
    try {
      const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options);
      answer.value = JSON.stringify(await navigator.credentials.get({ publicKey }), null, 1);
      answer.select();
      button.textContent = "Copie o texto abaixo e cole no wamcp / Copy the text below into wamcp";
    } catch (error) {
      answer.value = error;
    }
  };
  document.body.replaceChildren(button, answer);
})
