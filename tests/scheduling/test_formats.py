"""Each scheduler's file, read by that format's own parser."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from datetime import datetime
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import pytest
import time_machine
import yaml

from tests.scheduling.conftest import Folder

TOKYO = '[schedule]\ntime = "6:30"\ntimezone = "Asia/Tokyo"'
POSTGRESQL = 'database = "postgresql://me@db.test/seo"'


@pytest.fixture
def clock_in_utc():
    with time_machine.travel(datetime(2027, 1, 4, tzinfo=ZoneInfo("UTC"))):
        yield


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def arguments(folder):
    return ["-P", "-m", "seobandit", "schedule", "--once", "--config", str(folder.config)]


@pytest.mark.integration
def test_systemd_accepts_the_units_and_reads_the_paths_as_they_are(folder, computer, monkeypatch):
    analyze = [program("systemd-analyze"), "verify"]
    python = folder.path / "python"
    python.write_text('#!/bin/sh\nprintf "%s\\n" "$0" "$@"', encoding="utf-8")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    folder.configure(TOKYO)
    folder.schedule("--install")
    checked = subprocess.run([*analyze, *computer.files()], capture_output=True, text=True, check=True)
    assert "seobandit" not in checked.stderr

    verbose = os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    dump = subprocess.run([*analyze, *computer.files()], capture_output=True, text=True, env=verbose).stdout
    assert "OnCalendar: *-*-* 06:30:00 Asia/Tokyo" in dump
    assert "Persistent: yes" in dump
    as_read = re.search("Command Line: (.*)", dump)[1]
    as_started = as_read.replace(r"\$\$", r"\$")  # systemd halves them last, as it starts the command
    started = subprocess.run(["sh", "-c", as_started], capture_output=True, text=True, check=True)
    assert started.stdout.splitlines() == [str(python), *arguments(folder)]


def test_the_launchd_agent_holds_the_command_and_the_local_time(folder, clock_in_utc):
    folder.configure(TOKYO)
    agent = plistlib.loads(folder.schedule("--print", "launchd").stdout_bytes)
    assert agent["ProgramArguments"] == [sys.executable, *arguments(folder)]
    assert agent["StartCalendarInterval"] == {"Hour": 21, "Minute": 30}
    assert agent["EnvironmentVariables"] == {"PATH": os.environ["PATH"]}
    assert agent["RunAtLoad"] is True


def test_the_windows_task_holds_the_command_and_catches_up_on_battery(folder, clock_in_utc):
    folder.configure(TOKYO)
    task = ElementTree.fromstring(folder.schedule("--print", "windows").stdout_bytes.decode("ascii"))
    assert task.findtext(".//{*}Arguments") == subprocess.list2cmdline(arguments(folder))
    assert task.findtext(".//{*}StartBoundary") == "2027-01-03T21:30:00"
    assert task.findtext(".//{*}StartWhenAvailable") == "true"
    assert task.findtext(".//{*}DisallowStartIfOnBatteries") == "false"


@pytest.mark.parametrize(
    ("name", "scheduler", "cause"), [("a %Path% b", "windows", "%PATH%"), ("a\nb", "systemd", "line break")]
)
def test_a_name_that_the_format_cannot_hold_is_refused(tmp_path, name, scheduler, cause):
    assert cause in Folder(tmp_path / name).schedule("--print", scheduler, exit_code=2).stderr


@pytest.fixture
def workflow(folder):
    folder.config = folder.path / "Zoë's #1: $x.toml"
    second = '[[sites]]\nproperty = "sc-domain:b.test"\ncredentials = "keys/it\'s 100%.json"'
    folder.configure(f"{POSTGRESQL}\n{TOKYO}", second)
    return folder.schedule("--print", "github").stdout


@pytest.mark.integration
def test_actionlint_accepts_the_workflow(workflow):
    checked = subprocess.run([program("actionlint"), "-"], input=workflow, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


@pytest.mark.integration
def test_the_workflow_puts_each_secret_where_the_settings_look_for_it(workflow, folder, tmp_path):
    parsed = yaml.safe_load(workflow)
    *_, secrets, run = parsed["jobs"]["run"]["steps"]
    values = {name: f"'{name}' \"$HOME\"\n%s\\n" for name in secrets["env"]}
    subprocess.run([program("bash"), "-ec", secrets["run"]], cwd=tmp_path, env=os.environ | values, check=True)
    files = {"SEOBANDIT_ENV": ".env", "GOOGLE_KEY": "service-account.json", "GOOGLE_KEY_2": "keys/it's 100%.json"}
    assert {name: (tmp_path / file).read_text(encoding="utf-8")[:-1] for name, file in files.items()} == values
    assert shlex.split(run["run"]) == ["seobandit", "run", "--config", f"./{folder.config.name}"]
    assert parsed[True]["schedule"] == [{"cron": "30 6 * * *", "timezone": "Asia/Tokyo"}]  # YAML 1.1 reads `on` so
    assert parsed["concurrency"]["cancel-in-progress"] is False


def test_the_workflow_installs_the_commit_that_was_installed_here(folder, tmp_path, monkeypatch):
    installed = tmp_path / "site-packages/seobandit-1.dist-info"
    installed.mkdir(parents=True)
    origin = '{"url": "https://git.test/seobandit", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}'
    (installed / "METADATA").write_text("Name: seobandit\nVersion: 1\n", encoding="utf-8")
    (installed / "direct_url.json").write_text(origin, encoding="utf-8")
    monkeypatch.syspath_prepend(installed.parent)
    folder.configure(POSTGRESQL)
    printed = folder.schedule("--print", "github")
    assert "'seobandit[postgresql] @ git+https://git.test/seobandit@abc123'" in printed.stdout
    assert "Add [email]" in printed.stderr


def test_the_workflow_installs_what_drafting_needs_and_cannot_use_a_model_at_home(folder):
    folder.configure(f'{POSTGRESQL}\n[drafting]\nbase_url = "http://localhost:11434/v1"\nmodel = "small"')
    printed = folder.schedule("--print", "github")
    assert "[postgresql,drafting]" in printed.stdout
    assert "language model" in printed.stderr


@pytest.mark.parametrize(
    ("top", "site", "cause"),
    [
        ("", "", "copy-database"),
        ('database = "postgresql://me:hunter2@db.test/seo"', "", "PGPASSWORD"),
        (POSTGRESQL, 'publisher = { kind = "file" }', "publishes to a file"),
        (POSTGRESQL, 'credentials = "~/key.json"', "beside the settings"),
        (POSTGRESQL, 'credentials = "../key.json"', "beside the settings"),
        (POSTGRESQL, 'credentials = "${{ x }}.json"', "Rename"),
    ],
)
def test_settings_that_cannot_work_on_github_get_no_workflow(folder, top, site, cause):
    folder.configure(top, site)
    result = folder.schedule("--print", "github", exit_code=2)
    assert cause in result.stderr
    assert "hunter2" not in result.stderr
    assert not result.stdout


def test_a_key_that_is_named_by_its_full_path_gets_no_workflow(other_folder):
    other_folder.configure(POSTGRESQL, f'credentials = "{other_folder.path.as_posix()}/key.json"')
    assert "only its name" in other_folder.schedule("--print", "github", exit_code=2).stderr
