"""`companion`: the part of a publisher that runs on the site."""

from pathlib import Path

import click

from seobandit.cli.common import command, say
lazy from seobandit.publishers.companions import write_companion

NEXT_STEPS = {
    "wordpress": "In wp-admin, upload it under Plugins > Add New > Upload Plugin, and activate it.",
    "cloudflare": "Paste it into a new Worker, bind a KV namespace to it as SEOBANDIT, and add a route for the site.",
}


@command
@click.argument("platform", type=click.Choice(list(NEXT_STEPS), case_sensitive=False))
@click.option("--out", type=click.Path(path_type=Path), default=".", help="A file or a folder.  [default: here]")
def companion(platform: str, out: Path) -> None:
    """Write out the WordPress plugin or the Cloudflare Worker.

    \b
    Example:
      seobandit companion wordpress
      seobandit companion cloudflare --out worker.js
    """
    say(f"Wrote {write_companion(platform, out)}.")
    say(NEXT_STEPS[platform])
    say("Then add the publisher to the settings, and run `seobandit doctor`.")
