"""Checks the OpenAPI document, generates a client from it in the working directory, and uses that: URL TOKEN PAGE."""

import json
import subprocess
import sys

from openapi_spec_validator import OpenAPIV31SpecValidator

url, token, page = sys.argv[1:]
with open("openapi.json") as document, open("config.json", "w") as config:
    OpenAPIV31SpecValidator(json.load(document)).validate()
    json.dump({"post_hooks": []}, config)
generate = "generate --path openapi.json --config config.json --meta none --output-path generated --fail-on-warning"
subprocess.run([sys.executable, "-m", "openapi_python_client", *generate.split()], check=True)
sys.path.insert(0, ".")

from generated import AuthenticatedClient, models
from generated.api.default import click, open_

client = AuthenticatedClient(url, token, httpx_args={"trust_env": False})
opened = open_.sync(client=client, body=models.OpenBody(url=page))
link = opened.result.observation.elements[0]
missed = click.sync(client=client, body=models.ClickBody(target=models.Target(text="Nowhere")))
clicked = click.sync(client=client, body=models.ClickBody(target=models.Target(id=link.id)))
print(missed.error.code, clicked.result.diff.navigation.url)
