"""Drafts with a real server and a tiny model. Its wording is poor and varies, so only the shape is asserted."""

import os
import shutil
import socket
import subprocess

import httpx2
import pytest
from tenacity import retry, stop_after_delay, wait_fixed

from seobandit.drafting.ideas import available_ideas
from seobandit.drafting.writer import Writer
from seobandit.settings.load import load_settings
from tests.bot import FILE
from tests.drafting.pages import brief, product, stock
from tests.drafting.sheet import draft

pytestmark = [pytest.mark.integration, pytest.mark.real_model]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DOWNLOAD_SECONDS = 60
MODELFILE = """FROM ./model
PARAMETER num_thread 1
PARAMETER num_predict 400
PARAMETER temperature 0
PARAMETER repeat_penalty 1.3
"""


def download(folder):
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]
    command = ["hf", "download", MODEL, *files, "--local-dir", folder]
    patience = {"HF_HUB_ETAG_TIMEOUT": str(DOWNLOAD_SECONDS)}  # hf crashes if it inherits a very long one
    try:
        subprocess.run(command, env=os.environ | patience, check=True, capture_output=True, timeout=DOWNLOAD_SECONDS)
    except subprocess.SubprocessError as error:
        pytest.skip(f"{MODEL} could not be downloaded: {(error.stderr or b'it took too long')[-300:].decode()}")


@pytest.fixture
def ollama(tmp_path_factory):
    assert shutil.which("ollama"), "Ollama is not on PATH"
    home = tmp_path_factory.mktemp("ollama")
    download(home / "model")
    (home / "Modelfile").write_text(MODELFILE, encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    environment = os.environ | {"HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    with subprocess.Popen(["ollama", "serve"], env=environment) as server:
        try:
            retry(stop=stop_after_delay(30), wait=wait_fixed(0.2))(httpx2.get)(f"http://{host}", trust_env=False)
            subprocess.run(["ollama", "create", "tiny"], cwd=home, env=environment, check=True, timeout=60)
            yield f"http://{host}/v1"
        finally:
            server.terminate()
    shutil.rmtree(home)


def test_ollama_answers_doctor_and_drafts_in_the_form_that_is_asked_for(ollama, bot, shop):
    stock(shop, 1)
    bot.configure(top=f'[drafting]\nbase_url = "{ollama}"\nmodel = "tiny"', site=f"{FILE}\ndrafting = true")
    assert "tiny at 127.0.0.1 answers" in bot.call("doctor").output

    page = brief(product())
    ideas = available_ideas(page.site, "description")[:2]
    drafts = Writer(load_settings(bot.config).drafting).write(page, "description", ideas)
    assert [one.idea for one in drafts] == [idea.name for idea in ideas]
    assert all(one.text for one in drafts)

    # The ideas follow the page's address, whose port varies, and with some of them so small a model rambles on.
    output, rows = draft(bot, shop.url("/fellside"), exit_code=None)
    assert "Sending up to 1 request to tiny" in output
    assert "the model gave no drafts" not in output or "cut short" in output
    assert rows["/fellside"]["variant 1"]
